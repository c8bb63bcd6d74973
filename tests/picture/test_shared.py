"""A shared table shows each seat where its number puts it."""

import re

import pytest

from bot.picture import SeatLabel
from tests.picture.rounds import LABELS, TRILLION, draw_lobby, draw_round, opened, play


def test_seven_seats_that_insure_are_whole(draw_checked):
    view = play("vegas", "KS " * 15 + "AH " + "QD " * 60, "insure " * 7, [TRILLION] * 7)
    draw_checked(draw_round, view, LABELS)


def test_seven_seats_of_four_insured_hands_are_whole(draw_checked):
    moves = "insure " * 7 + ("split " * 3 + "stay " * 4) * 7
    view = play("vegas", "KS " * 7 + "9C " + "KS " * 7 + "AH " + "QD " * 60, moves, [TRILLION] * 7)
    assert [len(seat.hands) for seat in view.seats] == [4] * 7
    assert draw_checked(draw_round, view, LABELS).alt.count("net −500,000,000,000") == 7


@pytest.mark.parametrize(("taken", "capacity"), [(0, 1), (0, 7), (1, 2), (3, 5), (7, 7)])
def test_a_lobby_is_drawn_whole_in_under_30_kb(draw_checked, taken, capacity):
    picture = draw_checked(draw_lobby, [(label, TRILLION - 1) for label in LABELS[:taken]], capacity)
    assert len(picture.data) < 30_000


def test_a_round_shows_its_seats_in_order_of_number():
    ada, bob = SeatLabel(2, "Ada", 1500), SeatLabel(6, "Bob", -20)
    picture = draw_round(play("european", "9S TS 7D TD 8C", "", [5, 10]), [bob, ada])
    assert picture == draw_round(play("european", "TS 9S TD 7D 8C", "", [10, 5]), [ada, bob])
    assert re.search(
        r"Seat 2, Ada: .*stake 10.*; so far \+1,500\. Seat 6, Bob: .*stake 5.*; so far −20\.$", picture.alt
    )


def test_a_seat_stays_put_when_others_leave():
    def panel(numbers):
        view = play("european", "TS " * 20, "", [10] * len(numbers))
        return opened(draw_round(view, [SeatLabel(number, "Ada", 5) for number in numbers])).crop((326, 100, 468, 330))

    assert panel([3, 6]).tobytes() == panel([1, 2, 3, 4, 5, 6, 7]).tobytes()
    assert panel([2, 6]).tobytes() != panel([3, 6]).tobytes()


def test_a_seat_shows_its_label(lettered):
    labels = [SeatLabel(7, "Дмитрий", -1250), SeatLabel(5, "山田")]
    in_play = lettered(draw_round, play("european", "TS " * 9, "", [10, 10]), labels)
    lobby = lettered(draw_lobby, [(label, 10) for label in labels], 7)
    for said in (in_play, lobby):
        assert {"7", "5", "Дмитрий"} <= said
        assert [text for text in said if "so far" in text] == ["so far −1,250"]


def test_only_a_lobby_shows_the_free_seats(lettered):
    labels = [SeatLabel(7, "Ada"), SeatLabel(5, "Bob")]
    in_play = lettered(draw_round, play("european", "TS " * 9, "", [10, 10]), labels)
    lobby = lettered(draw_lobby, [(label, 10) for label in labels], 7)
    assert {"1", "2", "3", "4", "6", "Free"} <= lobby - in_play


def test_a_full_table_is_no_taller_than_606():
    assert opened(draw_round(play("vegas", "8S " * 30, "split", [10] * 7), LABELS)).size == (640, 606)


def test_a_tables_felt_has_the_rules_before_the_deal_and_after_it(lettered):
    printed = "Dealer hits 17, stays on 18 · Blackjack pays 3:2"
    assert printed in lettered(draw_lobby, [(LABELS[0], 10)], 7)
    assert printed in lettered(draw_round, play("classic", "TS TH 8D 9C", ""), LABELS[:1])
