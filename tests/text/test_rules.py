"""The engine's errors keep their words when they become messages."""

import pytest

from bot.text.language import ENGLISH
from bot.text.rules import bad_rules, illegal_move
from engine import IllegalMove, Move, Rules
from engine.rules import BadRules


@pytest.mark.parametrize(
    "text", ["x" * 1001, "reno", "vegas,x=1", "decks=9", "reshuffle_at=3", "reshuffle_at=300"], ids=len
)
def test_bad_rules_are_refused_in_the_engines_words(text):
    with pytest.raises(BadRules) as refused:
        Rules.parse(text)
    assert ENGLISH.plain(bad_rules(refused.value)) == str(refused.value)


def test_an_illegal_move_is_refused_in_the_engines_words():
    for legal in ((), (Move.HIT,), (Move.HIT, Move.STAY, Move.DOUBLE)):
        assert ENGLISH.plain(illegal_move(IllegalMove(Move.SPLIT, legal))) == str(IllegalMove(Move.SPLIT, legal))
