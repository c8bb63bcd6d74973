"""Any round is drawn whole, in any language and on any thread, and gives away no hidden card."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import bot.picture
from bot.picture import SeatLabel, sprites
from bot.picture.cards import card_sprite
from tests.picture.rounds import LABELS, TRILLION, draw_lobby, draw_round, play, random_view
from tests.text.made_up import made_up_language

SOLO = {  # name: (rules, shoe, moves)
    "twelve cards": ("classic", "AS TH AD 9C AH AC 2S 2D 2H 2C AS AD 3H 4C", "hit " * 10 + "stay"),
    "twenty-two cards": ("simple,decks=8", "AS " * 30, "hit " * 20),
    "a dealer with nineteen cards": ("simple,decks=8,dealer_stays=19", "TS AH TD " + "AC " * 18, "stay"),
    "four hands in play": ("vegas", "8S 9H 8D 7C 8H 8C 3D TD AS", "split split split double"),
    "four long hands": ("vegas,decks=8", "2S TH 2D 7C 2H 2C " + "AS " * 40, "split " * 3 + ("hit " * 7 + "stay ") * 4),
    "insurance that pays": ("vegas", "TS KH 9D AC", "insure"),
    "a surrender": ("vegas", "TS 9H 6D TC", "surrender"),
    "no hole card": ("european", "TS 6D 9C", ""),
}


@pytest.mark.parametrize("labels", [(), LABELS[:1]], ids=["solo", "shared"])
@pytest.mark.parametrize(("rules", "shoe", "moves"), SOLO.values(), ids=list(SOLO))
def test_an_extreme_hand_is_drawn_whole_in_under_30_kb(draw_checked, rules, shoe, moves, labels):
    assert len(draw_checked(draw_round, play(rules, shoe, moves, [TRILLION]), labels).data) < 30_000


@pytest.mark.parametrize("seed", [*range(48), 216])  # The last splits in three, with a lone card in a narrow panel.
def test_a_random_round_is_drawn_whole_in_under_30_kb(draw_checked, seed):
    labels = random.Random(seed).sample(LABELS, seed % 8)
    assert len(draw_checked(draw_round, random_view(seed, len(labels) or 1), labels).data) < 30_000


@pytest.mark.parametrize("labels", [(), LABELS[:1]], ids=["solo", "shared"])
def test_the_picture_shows_the_upcard_but_not_the_hole_card(labels):
    def pictures(shoe):
        return {draw_round(play("classic", shoe.format(card)), labels) for card in ("AS", "5H", "KD")}

    assert len(pictures("TS {} 6D 9C")) == 1
    assert len({picture.data for picture in pictures("TS 9C 6D {}")}) == 3


@pytest.mark.parametrize("labels", [(), LABELS[:1]], ids=["solo", "shared"])
def test_a_lone_ace_is_not_called_soft(lettered, labels):
    view = play("vegas", "TS 9H 6D AC")
    said = lettered(draw_round, view, labels)
    assert "11" in said
    assert "soft 11" not in said
    assert "ace of clubs (11)." in draw_round(view, labels).alt


def test_every_word_is_translated(lettered):
    language, said = made_up_language(), set()
    for seed in range(60):
        view = random_view(seed, 1)
        for labels in ((), [SeatLabel(2, "q", 5)]):
            draw = partial(bot.picture.draw_round, language, view, labels, streak=seed % 5, is_big_win=seed % 3 == 0)
            said |= {*lettered(draw), draw().alt}
    assert set(re.findall("[a-z]", "".join(said).lower())) == {"q"}


def test_threads_draw_what_one_thread_does():
    views = [random_view(seed, 1) for seed in range(16)]
    alone = [draw_round(view) for view in views]
    for cached in (card_sprite, sprites.label, sprites.fitted_label, sprites.pill, sprites.plate):
        cached.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_round, views)) == alone


def test_a_shared_round_without_labels_is_refused():
    with pytest.raises(ValueError, match="one label for each seat"):
        draw_round(random_view(0, 2))


def test_a_lobby_with_more_players_than_seats_is_refused():
    with pytest.raises(ValueError, match="cannot seat 2"):
        draw_lobby([(SeatLabel(1, "Ada"), 1), (SeatLabel(2, "Bob"), 1)], 1)


def test_a_seat_number_used_twice_is_refused():
    with pytest.raises(ValueError, match="a number of its own"):
        draw_round(random_view(0, 2), [SeatLabel(2, "Ada"), SeatLabel(2, "Bob")])


def test_a_seat_number_below_one_is_refused():
    with pytest.raises(ValueError, match="a number of its own"):
        draw_lobby([(SeatLabel(0, "Ada"), 1)], 7)
