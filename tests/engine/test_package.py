"""The engine as somebody meets it in a notebook: what is plainly meant works, and the rest is named."""

import copy
import inspect
import pickle
from dataclasses import FrozenInstanceError, dataclass, replace

import numpy as np
import pytest

from engine import BlackjackError, Card, Hand, Record, Rules, Shoe, act, deal, replay

GAME = deal("vegas", Shoe.stacked("TS 9H 9D 8C"), [10])
each_value = pytest.mark.parametrize(
    "value", [GAME, GAME.view(), GAME.shoe, GAME.dealer, GAME.seats[0]], ids=lambda value: type(value).__name__
)


def test_numpy_integers_are_whole_numbers_and_cannot_overflow():
    shoe = Shoe.seeded(np.int64(4), "x", position=np.uint8(3))
    game = act(deal("classic", shoe, np.array([100, 20], np.int8)), "stay", np.int64(1))
    assert Record.parse(str(Record.of(game))).bets == (100, 20)
    assert deal("vegas", Shoe.stacked("AS 9H KD 8C"), [np.int8(100)]).seats[0].paid == 250


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: act(GAME, 0), "'0' is not a move. Choose hit"),
        (lambda: act(GAME, "hit", "0"), "There is no seat"),
        (lambda: act(GAME.view(), "hit"), "on a round, not a View"),
        (lambda: Record.of(GAME.view()), "A View has no shoe"),
        (lambda: replay(str(Record.of(GAME))), "Record.parse"),
        (lambda: Card.parse(5), "'5' is not a card"),
        (lambda: Hand.parse(None), "'None' is not a card"),
        (lambda: Rules.parse(GAME.rules), "vegas is a Rules already"),
        (lambda: deal("vegas", Shoe.ordered(1), 10), "a list with one for each seat"),
        (lambda: deal("vegas", Shoe.ordered(1), [True]), "A bet is a whole number"),
        (lambda: deal("vegas", "AS KS", [10]), "is not a shoe"),
        (lambda: deal(None, Shoe.ordered(1), [10]), "'None' is not a rule set"),
        (lambda: Rules.parse(6), "'6' is not a rule set"),
        (lambda: Shoe.seeded("6", "x"), "1 to 8 decks, not '6'"),
        (lambda: Shoe.seeded(6, None), "A seed is text or a whole number"),
        (lambda: Shoe.ordered(1).pick(52), "no place 52 among the 52 cards"),
        (lambda: Shoe.ordered(1).pick(-1), "no place -1"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(BlackjackError, match=message):
        mistake()


@each_value
def test_a_value_is_frozen(value):
    first = next(iter(inspect.signature(type(value)).parameters))
    with pytest.raises(FrozenInstanceError):
        setattr(value, first, None)


@each_value
def test_a_copy_of_a_value_equals_it(value):
    copies = [pickle.loads(pickle.dumps(value)), copy.deepcopy(value), replace(value)]
    assert {value, *copies} == {value}


def test_a_value_can_be_subclassed():
    class Mine(Hand):
        pass

    @dataclass(frozen=True)
    class Named(Hand):
        name: str = ""

    cards = GAME.dealer.cards
    assert (type(Mine(cards)), Mine(cards).total, Named(cards, name="x").total) == (Mine, 17, 17)


def test_the_legal_moves_follow_a_round_that_is_copied_or_changed():
    assert pickle.loads(pickle.dumps(GAME)).legal_moves() == ("hit", "stay", "double", "surrender")
    classic = replace(GAME, rules=Rules.parse("classic"))
    assert classic.legal_moves() == classic.view().legal_moves[0] == ("hit", "stay")
    with pytest.raises(BlackjackError, match="cannot double"):
        act(classic, "double")
