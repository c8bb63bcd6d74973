"""A solo hand shows its cards, its result and what there is to celebrate."""

import numpy as np
import pytest

from bot.picture import hands, sprites
from bot.picture.canvas import Canvas
from bot.picture.palette import GOLD, SHADE
from tests.picture.rounds import TRILLION, draw_round, opened, play, record

SAID = {  # name: (rules, shoe, moves, what the picture says on a bet of 10)
    "a soft total": ("classic", "AS 9H 6D KC", "", {"soft 17", "10"}),
    "a win without its stake": ("classic", "TS TH TD 9C", "stay", {"YOU WIN", "+10", "WIN", "20", "19"}),
    "a blackjack": ("classic", "AS 9H KD 9C", "", {"BLACKJACK!", "+15", "BLACKJACK"}),
    "a push": ("classic", "TS TH TD TC", "stay", {"YOU BREAK", "EVEN", "PUSH"}),
    "a bust with insurance": ("vegas", "TS 9H 6D AC QH", "insure hit", {"YOU LOSE", "−15", "BUST", "26", "−5"}),
    "a surrender": ("vegas", "TS 9H 6D TC", "surrender", {"YOU LOSE", "−5", "SURRENDER"}),
    "the dealer's bust": ("classic", "TS TH TD 6C 9S", "stay", {"25 BUST"}),
}


@pytest.mark.parametrize(("rules", "shoe", "moves", "said"), SAID.values(), ids=list(SAID))
def test_a_solo_hand_shows_its_totals_and_result(lettered, rules, shoe, moves, said):
    assert said <= lettered(draw_round, play(rules, shoe, moves))


@pytest.mark.parametrize(
    ("shoe", "moves", "widths"),
    [
        ("TS 9H 6D AC", "insure", [100] * 4),
        ("2S 9H 3D 9C 2H 4C AS 5D", "hit hit hit hit", [100] * 8),
        ("8S 9H 8D AC TD 9C", "insure split stay", [100] * 6),
        ("8S 9H 8D 7C 8H 8C TD", "split split split", [100] * 2 + [84] * 5),
    ],
    ids=["insured", "six cards", "insured and split", "four hands"],
)
def test_a_solo_hand_keeps_large_cards_in_a_short_picture(monkeypatch, shoe, moves, widths):
    cards = record(monkeypatch, hands, "card_sprite")
    assert opened(draw_round(play("vegas", shoe, moves))).size == (640, 360)
    assert [width for _, width, _ in cards] == widths


WINS = {
    "plain": ("TS TH TD 9C", "stay"),
    "blackjack": ("AS QH KD JC", ""),
    "split and insured": ("KS 7H QD AC JH JC KH QH KD QS", "insure split split split stay stay stay stay"),
}


@pytest.mark.parametrize(("shoe", "moves"), WINS.values(), ids=list(WINS))
def test_a_big_win_on_a_streak_is_drawn_whole_in_under_30_kb(draw_checked, shoe, moves):
    view = play("vegas", shoe, moves, [TRILLION])
    picture = draw_checked(draw_round, view, streak=12, is_big_win=True)
    assert len(picture.data) < 30_000


@pytest.mark.parametrize(("shoe", "moves"), WINS.values(), ids=list(WINS))
def test_a_big_win_on_a_streak_is_put_in_words(lettered, shoe, moves):
    view = play("vegas", shoe, moves, [TRILLION])
    assert draw_round(view, streak=12, is_big_win=True).alt.endswith(". A big win! 12 wins in a row.")
    assert {"BIG WIN!", "12 IN A ROW"} <= lettered(draw_round, view, streak=12, is_big_win=True)


def test_a_streak_shows_from_three():
    view = play("vegas", *WINS["plain"])
    assert draw_round(view, streak=2) == draw_round(view)
    assert draw_round(view, streak=3).data != draw_round(view).data


@pytest.mark.parametrize("moves", ["", "stay"], ids=["in play", "lost"])
def test_only_a_win_is_celebrated(moves):
    view = play("vegas", "TS TH 8D 9C", moves)
    assert draw_round(view, streak=5, is_big_win=True) == draw_round(view)


def test_the_rail_turns_gold_for_a_blackjack_or_a_big_win():
    def is_gold(shoe, moves, **options):
        return opened(draw_round(play("vegas", shoe, moves), **options)).convert("RGBA").getpixel((320, 4))[:3] == GOLD

    assert is_gold(*WINS["blackjack"])
    assert is_gold(*WINS["plain"], is_big_win=True)
    assert not is_gold(*WINS["plain"])
    assert not is_gold("AS AH KD JC", "")


def test_only_the_split_hand_in_play_has_a_pointer(monkeypatch):
    puts = record(monkeypatch, Canvas, "put")
    mark = np.array(sprites.pointer(24, GOLD, SHADE).pixels)

    def starts_with_mark(sprite):
        top = (sprite.height - mark.shape[0]) // 2
        return np.array_equal(np.array(sprite.pixels)[top : top + mark.shape[0], : mark.shape[1]], mark)

    for played in range(4):
        puts.clear()
        picture = draw_round(play("vegas", "8S 9H 8D 7C 8H 8C " + "TD " * 4, "split " * 3 + "stay " * played))
        assert [4 * x // opened(picture).width for _, sprite, x, *_ in puts if starts_with_mark(sprite)] == [played]


def test_a_charlie_is_named_while_the_round_goes_on(lettered):
    view = play("vegas,charlie=5", "2S 9H 2D TC 2H 3S 4D 9S 8D", "split hit hit hit")
    assert not view.is_over
    assert "CHARLIE" in lettered(lambda: draw_round(view))
    assert "(charlie 20), stake 10, win" in draw_round(view).alt


@pytest.mark.parametrize(
    ("rules", "printed"),
    [
        ("classic", "Dealer hits 17, stays on 18 · Blackjack pays 3:2"),
        ("vegas,hit_soft=yes,blackjack_pays=6:5", "Dealer hits soft 17 · Blackjack pays 6:5"),
        ("simple", "Dealer hits 16, stays on 17"),
    ],
)
def test_the_felt_has_the_dealers_rule_and_the_payout(lettered, rules, printed):
    assert printed in lettered(draw_round, play(rules, "TS TH 8D 9C", ""))
