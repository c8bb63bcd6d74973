import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pytest

from engine import BlackjackError, Move, Rules, Shoe, act, deal
from engine.solver import dealer_outcomes, hand_values, move_values
from tests.engine.test_properties import play_out, random_rules
from tests.solver.brute_force import BruteForce


def view_of(rules, cards, moves="", seats=1):
    return reduce(act, moves.split(), deal(Rules.parse(rules), Shoe.stacked(cards), [10] * seats)).view()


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


@pytest.mark.parametrize("seed", range(20))
def test_any_turn_has_a_value_for_each_legal_move_and_a_brute_force_agrees(seed):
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


@pytest.mark.parametrize("text", ["hole_card=none", "hole_card=none,dealer_stays=16,hit_soft=yes", "simple"])
def test_the_dealers_outcomes(text):
    rules = Rules.parse(text)
    for upcard, name in [(1, "A"), (6, "6"), (10, "T")]:
        shoe = tuple(rules.decks * (16 if value == 10 else 4) - (value == upcard) for value in range(1, 11))
        endings = BruteForce(rules, upcard).dealer((upcard,), shoe)
        expected = {{0: "bust", 22: "blackjack"}.get(total, str(total)): chance for total, chance in endings.items()}
        found = {ending: chance for ending, chance in dealer_outcomes(rules)[name].items() if chance}
        assert found == pytest.approx(expected, abs=1e-12)


def test_threads_get_the_answers_that_one_would():
    # The payout is part of the cache's key but of no value here, so each side does its own work.
    def values(pays, hand):
        return hand_values(Rules.parse(f"vegas,decks=3,dealer_stays=19,blackjack_pays={pays}"), hand, "7")

    hands = [f"{first} {second}" for first in "23456789" for second in "2468"]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(values, ["3:2"] * len(hands), hands)) == [values("6:5", hand) for hand in hands]


def test_the_solver_and_a_small_run_leave_the_extra_alone():
    code = (
        "import sys, engine, engine.lab; engine.lab.simulate(engine.Rules());"
        "sys.exit('numba' in sys.modules or 'matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
