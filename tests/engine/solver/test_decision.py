"""Published figures are from possibly-wrong/blackjack 7.6. Our own rules and small shoes go by a brute force."""

import random

import pytest

from engine import BlackjackError, Move, Rules, Shoe, deal
from engine.solver import (
    hand_values,
    insurance_value,
    move_values,
)
from tests.engine.examples import play_out, random_rules, view_of
from tests.engine.solver.brute_force import BruteForce

HANDS = [  # rules, hand, dealer, then stay, hit, double, split
    ("vegas", "T 6", "T", -0.5409544, -0.5346756, -1.0693511, None),
    ("vegas", "A 7", "9", -0.1826399, -0.0984690, -0.2848249, None),
    ("vegas", "6 5", "A", -0.6618828, +0.1475957, +0.1297099, None),
    ("vegas", "T 2", "4", -0.2111153, -0.2103643, -0.4207285, None),
    ("vegas", "4 5 7", "T", -0.5391670, -0.5459432, None, None),
    ("vegas", "8 8", "T", -0.5368533, -0.5353610, -1.0707221, -0.47489),
    ("vegas", "A A", "6", -0.1456986, +0.1879735, +0.1907086, +0.68237),
    ("vegas", "2 2", "5", -0.1579594, -0.0049627, -0.3159188, +0.17411),
    ("downtown", "T 6", "T", -0.5418890, -0.5239919, -1.0479838, None),
    ("downtown", "A 7", "9", -0.1813699, -0.0938893, -0.2733998, None),
    ("downtown", "6 5", "A", -0.5875637, +0.1210793, +0.1666502, None),
    ("downtown", "T 2", "4", -0.2061245, -0.2042054, -0.4084109, None),
    ("downtown", "4 5 7", "T", -0.5366561, -0.5587680, None, None),
    ("downtown", "8 8", "T", -0.5295648, -0.5261810, -1.0523620, -0.46348),
    ("downtown", "A A", "6", -0.1032033, +0.1943971, +0.2270115, +0.70990),
    ("downtown", "2 2", "5", -0.1361045, +0.0118090, -0.2722090, +0.22427),
    ("european", "6 5", "T", -0.5775073, +0.0317019, +0.0092514, None),
    ("european", "8 8", "T", -0.5728259, -0.5714495, None, -0.60963),
    ("classic", "T 6", "T", -0.421103, -0.569856, None, None),
    ("classic", "A 7", "9", -0.247791, -0.097268, None, None),
]
NAMES = "A23456789T"
HOLE_CARDS = ["hidden", "peek", "none"]
SHOE = (5, 4, 0, 0, 3, 0, 0, 0, 0, 7)


def random_turns(seed):
    """The views of a round of random rules and seats, each with a seat that has a move."""
    rng = random.Random(seed)
    rules = random_rules(rng)
    start = deal(rules, Shoe.seeded(rules.decks, str(seed)), [10] * rng.randint(1, rules.max_seats))
    views = [state.view() for state in play_out(start, rng, [Move.SPLIT])]
    return [(view, seat) for view in views for seat, legal in enumerate(view.legal_moves) if legal]


def unseen_by(view):
    seen = [view.upcard, *(card for seat in view.seats for hand in seat.hands for card in hand.cards)]
    values = [card.value for card in Shoe.ordered(view.rules.decks).cards]
    return tuple(values.count(value) - sum(card.value == value for card in seen) for value in range(1, 11))


def by_brute_force(view, seat, moves):
    mine, shoe, solver = view.seats[seat], unseen_by(view), BruteForce(view.rules, view.upcard.value)
    cards = tuple(card.value for card in mine.hands[mine.active].cards)
    return {move: getattr(solver, move)(cards, shoe) / solver.reaches_turn(shoe) for move in moves}


def seen_to_leave(shoe):
    """What has left two decks when they are down to `shoe`."""
    held = (8,) * 9 + (32,)
    return " ".join(" ".join(NAMES[at] * (held[at] - shoe[at])) for at in range(10))


def without(shoe, cards):
    return tuple(count - cards.count(value) for value, count in enumerate(shoe, 1))


@pytest.mark.parametrize("seed", range(20))
def test_any_turn_has_the_brute_forces_value_for_each_legal_move(seed):
    checks_left = 2
    for view, seat in reversed(random_turns(seed)):
        values, mine = move_values(view, seat), view.seats[seat]
        assert tuple(values) == view.legal_moves[seat]
        assert all(abs(value) <= 8 for value in values.values())
        if checks_left and Move.STAY in values and sum(card.value for card in mine.hands[mine.active].cards) >= 16:
            checks_left -= 1
            values.pop(Move.SPLIT, None)
            assert values == pytest.approx(by_brute_force(view, seat, values), abs=1e-12)


@pytest.mark.parametrize(
    ("rules", "cards", "moves"),
    [
        ("vegas,decks=1,max_hands=2", "AS 9H AD 9C", ""),
        ("vegas,decks=1,max_hands=2", "TS 9H KD TC", ""),
        ("vegas,decks=1,max_hands=2,hole_card=hidden", "TS 9H KD TC", ""),
        ("vegas,decks=1,max_hands=2,hole_card=none", "9S 9D TC", ""),
        ("vegas,decks=1,max_hands=3", "TS 9H KD 9C 7S QH", "split stay"),
        ("vegas,decks=1,max_hands=3,resplit_aces=yes", "AS 9H AD 9C 7S AH", "split"),
    ],
)
def test_the_last_split_that_a_seat_may_make_is_exact(rules, cards, moves):
    view = view_of(f"{rules},double_after_split=no", cards, moves)
    values = move_values(view)
    assert Move.SPLIT in values
    assert values == pytest.approx(by_brute_force(view, 0, values), abs=1e-12)


def test_a_resplit_is_worth_less_when_it_may_cost_a_waiting_hand_its_own():
    view = view_of("vegas,max_hands=3,resplit_aces=yes", "AS 9H AD 9C AH", "split")
    alone = by_brute_force(view, 0, [Move.SPLIT])[Move.SPLIT]
    assert alone - 0.1 < move_values(view)[Move.SPLIT] < alone - 0.01


def test_insurance_is_valued_by_the_tens_that_nobody_has_seen():
    view = view_of("vegas,decks=1", "TS 5S 9H KD 6S AC", seats=2)
    tens = 14 / 47
    assert move_values(view, 1) == {"insure": pytest.approx(tens - (1 - tens) / 2), "decline": 0}


def test_the_hole_card_changes_no_value():
    assert move_values(view_of("classic", "TS AH 6D TC")) == move_values(view_of("classic", "TS 2H 6D TC"))


def test_a_seat_with_no_move_has_no_values():
    assert move_values(view_of("classic", "TS 9H 9D 9C", "stay")) == {}
    assert move_values(view_of("classic", "AS 5S 9H KD 6S 9C", seats=2), 0) == {}


def test_a_seat_that_is_not_there_is_refused():
    with pytest.raises(BlackjackError, match="no seat '1'"):
        move_values(view_of("classic", "TS 9H 9D 9C"), 1)


def test_a_stacked_shoe_may_hold_too_many_of_a_card():
    values = move_values(view_of("classic,decks=1", "AS AS AS AS AS AS AS", "hit hit hit"))
    assert -1 < values[Move.STAY] < values[Move.HIT] < 1


def test_seen_cards_leave_the_shoe_as_other_seats_cards_do():
    view = view_of("vegas,decks=1", "TS 5S 9H 6D 5H TC", seats=2)
    values = hand_values(view.rules, "10s, 6♦", "k", seen="5 5")
    assert values == move_values(view)
    assert values[Move.STAY] > values[Move.HIT]


def test_a_blackjack_is_paid_unless_the_dealer_has_one():
    assert hand_values(Rules.parse("decks=1"), "A K", "A") == {"stay": pytest.approx(1.5 * 34 / 49)}
    assert hand_values(Rules.parse("vegas"), "A K", "A") == {"stay": pytest.approx(1.5)}


@pytest.mark.parametrize(
    ("hand", "dealer", "seen", "cause"),
    [
        ("A A A A", "A", "", "5 aces"),
        ("T 6", "9", "6 6 6 6", "5 6s"),
        ("T", "9", "", "two cards or more"),
        ("T 6 9", "9", "", "bust"),
        ("T 6", "9 9", "", "one card"),
        ("T 1", "9", "", "'1' is not a card"),
        ("T 6", "9", "T " * 15 + "2 3 4 5 7 8 " * 4 + "6 6 6", "may not finish"),
        ("2 2", "A", "3 4 5 6 7 8 9 " * 4 + "2 2 A A A", "gives the dealer a blackjack"),
    ],
)
def test_an_impossible_hand_is_refused(hand, dealer, seen, cause):
    with pytest.raises(BlackjackError, match=cause):
        hand_values(Rules.parse("decks=1,hole_card=peek"), hand, dealer, seen)


@pytest.mark.parametrize("row", HANDS, ids=lambda row: " ".join(row[:3]))
def test_a_hands_values_are_the_published_ones(row):
    text, hand, dealer, *figures = row
    rules = Rules.parse(text)
    expected = dict(zip(["stay", "hit", "double", "split"], figures, strict=True))
    expected["surrender"] = -0.5 if text == "vegas" and len(hand) == 3 else None
    for_split = 0.003 if rules.decks == 6 else 0.008
    assert hand_values(rules, hand, dealer) == {
        move: pytest.approx(value, abs=for_split if move == "split" else 1e-6)
        for move, value in expected.items()
        if value is not None
    }


@pytest.mark.parametrize(
    ("hole_card", "further"),
    [
        *((each, "charlie=5,hit_split_aces=yes") for each in HOLE_CARDS),
        ("none", "charlie=6"),
        ("peek", "hit_split_aces=yes"),
    ],
)
def test_low_hands_under_charlie_or_hit_split_aces_have_the_brute_forces_values(hole_card, further):
    rules = Rules.parse(f"vegas,decks=2,max_hands=2,double_after_split=no,hole_card={hole_card},{further}")
    for upcard in (1, 5, 10):
        solver = BruteForce(rules, upcard)
        for cards in [(1, 1), (2, 2), (1, 2, 2), (2, 2, 2, 10), (1, 1, 2, 2), (1, 5, 5), (1, 1, 2, 2, 5)]:
            shoe = without(SHOE, (*cards, upcard))
            hand = [NAMES[value - 1] for value in cards]
            values = hand_values(rules, hand, NAMES[upcard - 1], seen_to_leave(SHOE))
            expected = {move: getattr(solver, move)(cards, shoe) / solver.reaches_turn(shoe) for move in values}
            assert values == pytest.approx(expected, abs=1e-12), (cards, upcard)


@pytest.mark.parametrize("hole_card", HOLE_CARDS)
def test_a_soft_21_draws_to_a_charlie_that_no_blackjack_beats(hole_card):
    rules = f"vegas,charlie=5,hole_card={hole_card}"
    values = hand_values(rules, "A 2 3 5", "A")
    assert values[Move.STAY] < values[Move.HIT] == pytest.approx(1)
    assert hand_values(rules, "T 2 3 4 2", "A") == {"stay": pytest.approx(1)}


def test_a_hand_longer_than_a_charlie_is_refused():
    rules = "vegas,charlie=5"
    with pytest.raises(BlackjackError, match="ends at 5 cards"):
        hand_values(rules, "2 2 2 2 2 2", "A")


def test_insurance_pays_once_over_a_third_of_the_cards_are_tens():
    assert insurance_value("vegas") == pytest.approx(96 / 311 - 215 / 311 / 2)
    assert insurance_value("vegas,decks=1", "2 3 4") == 0
    assert insurance_value("vegas,decks=1", "2 3 4 5") == pytest.approx(16 / 47 - 31 / 47 / 2)
    assert insurance_value("vegas,decks=1", "A A A A") is insurance_value("european") is None
