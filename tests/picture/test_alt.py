"""Alt text says what a picture shows."""

import pytest

from bot.picture import SeatLabel
from tests.picture.rounds import LABELS, TRILLION, draw_lobby, draw_round, play


@pytest.mark.parametrize(("taken", "capacity"), [(0, 1), (0, 7), (1, 2), (3, 5), (7, 7)])
def test_alt_text_reads_out_a_lobbys_bets(taken, capacity):
    picture = draw_lobby([(label, TRILLION - 1) for label in LABELS[:taken]], capacity)
    assert f"Seats taken: {taken} of {capacity}." in picture.alt
    assert picture.alt.count("bet 999,999,999,999") == taken


def test_a_lobby_lists_its_seats_in_order_of_number():
    ada, bob = SeatLabel(2, "Ada", 1500), SeatLabel(6, "Bob", -20)
    assert draw_lobby([(bob, 5), (ada, 10)], 7).alt.endswith(
        "Seat 2, Ada: bet 10; so far +1,500. Seat 6, Bob: bet 5; so far −20."
    )


def test_alt_text_reads_out_a_hand_in_play():
    assert draw_round(play("classic", "AS 9H 6D KC")).alt == (
        "Blackjack table. Dealer: a face-down card, king of clubs (10). "
        "Player: ace of spades, 6 of diamonds (soft 17), stake 10, to play."
    )


def test_alt_text_reads_out_each_seats_result():
    view = play("european", "TS 9S TD 7D 8C TH KH", "stay hit", [1000, 5])
    assert draw_round(view, [SeatLabel(1, "Ada"), SeatLabel(2, "山田")]).alt == (
        "Blackjack table. Dealer: 8 of clubs, king of hearts (18). "
        "Seat 1, Ada: 10 of spades, 10 of diamonds (20), stake 1,000, win; net +1,000. "
        "Seat 2, 山田: 9 of spades, 7 of diamonds, 10 of hearts (bust 26), stake 5; net −5."
    )
