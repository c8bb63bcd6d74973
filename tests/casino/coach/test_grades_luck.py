"""These tests grade whole rounds with no database. They show that the chart is never wrong, and luck averages zero.

A round's net is too noisy for a short simulation. So they average the part of it that the coach does not call luck,
which hardly varies, and compare that with the player's exact mean net, found by solving rules that play and pay alike.
"""

from itertools import combinations_with_replacement
from random import Random
from statistics import fmean, stdev

import pytest

from bot.casino.coach import hints
from bot.casino.coach.grades import grade
from bot.store.rounds import MoveFlag, StoredRound, StoredSeat
from bot.store.shoes import StoredShoe
from engine import Move, Rules
from engine.rules import PRESETS
from engine.solver import Chart, basic_chart, chart_odds, expected_return, hand_values, move_values
from engine.solver.chart import row_names

VEGAS = Rules.parse("vegas")
PLAYER = 1


def dealt(rules, bets, seed="seed"):
    seats = [StoredSeat(index, PLAYER + index, "", bet, "") for index, bet in enumerate(bets)]
    return StoredRound(1, 1, StoredShoe(1, seed, "", rules), None, position=0, seats=seats)


def graded(stored):
    assert stored.played.is_over
    stored.seats[0].net = stored.played.seats[0].net
    return grade(stored, PLAYER)


def best_without(stored, *moves):
    values = move_values(stored.played.view())
    return max((move for move in values if move not in moves), key=values.get)


def never_surrenders(stored):
    return best_without(stored, Move.SURRENDER), []


def is_absent(stored):
    return Move.DECLINE if Move.DECLINE in stored.played.legal_moves() else Move.STAY, [MoveFlag.FORCED]


def is_all_in(stored):
    dear = [move for move in stored.played.legal_moves() if stored.played.seats[0].cost(move)]
    return best_without(stored, *dear), [MoveFlag.SHORT] if dear else []


def assert_luck_averages_zero(player, bet, mean_net, rounds, within):
    luck = []
    for number in range(rounds):
        stored = dealt(VEGAS, [bet], f"seed {number}")
        while not stored.played.is_over:
            stored.play(0, *player(stored))
        luck.append((graded(stored).luck - stored.played.seats[0].net) / bet + mean_net)
    assert abs(fmean(luck)) < within
    assert 3 * stdev(luck) / rounds**0.5 < within, "too few rounds to tell"


def test_rounding_is_not_luck():
    # At a bet of 1 a blackjack pays 1, and a surrender brings nothing back.
    mean_net = expected_return(Rules.parse("vegas,blackjack_pays=1:1,surrender=no"))
    assert_luck_averages_zero(never_surrenders, 1, mean_net, rounds=50, within=1e-9)


def test_the_clocks_moves_are_not_luck():
    always_stay = Chart(dict.fromkeys(row_names(VEGAS), ("S",) * 10))
    assert_luck_averages_zero(is_absent, 100, chart_odds(VEGAS, always_stay).expected_return, rounds=400, within=0.05)


def test_what_cannot_be_afforded_is_not_luck():
    mean_net = expected_return(Rules.parse("vegas,double=no,max_hands=1"))
    assert_luck_averages_zero(is_all_in, 100, mean_net, rounds=700, within=0.01)


@pytest.mark.parametrize(("bet", "blackjack", "surrender"), [(1, 1, -1), (5, 7, -3), (25, 37, -13), (100, 150, -50)])
@pytest.mark.parametrize("hole_card", ["peek", "none"])
def test_the_edge_is_the_mean_of_every_deal_as_it_is_paid(hole_card, bet, blackjack, surrender):
    rules = Rules.parse(f"vegas,hole_card={hole_card},max_hands=1")
    mean = 0.0
    for first, second in combinations_with_replacement("A23456789T", 2):
        for upcard in "A23456789T":
            shoe, chance = dict.fromkeys("A23456789", 24) | {"T": 96}, len({first, second})
            for card in (first, second, upcard):
                chance *= shoe[card] / sum(shoe.values())
                shoe[card] -= 1
            dealer_blackjack = {"A": shoe["T"], "T": shoe["A"]}.get(upcard, 0) / 309
            if (first, second) == ("A", "T"):
                mean += chance * (1 - dealer_blackjack) * blackjack
                continue
            values = hand_values(rules, f"{first} {second}", upcard)
            best = max(surrender if move is Move.SURRENDER else value * bet for move, value in values.items())
            peeked = dealer_blackjack if hole_card == "peek" else 0
            mean += chance * ((1 - peeked) * best - peeked * bet)
    assert hints.edge_of_bet(rules, bet) == pytest.approx((mean, mean - expected_return(rules) * bet), abs=1e-9)


def test_a_blackjack_at_six_to_five_rounds_down_at_an_even_bet_too():
    wins = 2 * 24 / 312 * 96 / 311 * (1 - 2 * 23 / 310 * 95 / 309)
    edge = hints.edge_of_bet(Rules.parse("vegas,blackjack_pays=6:5"), 4)  # It pays 4, not 4.8.
    assert edge.rounding == pytest.approx(-0.8 * wins)
    assert edge.expected == pytest.approx(4 * -0.0168996 - 0.8 * wins, abs=2e-4)


@pytest.mark.parametrize(
    ("move", "flags", "gained", "forgone"),
    [
        (Move.INSURE, [], 1, 0),
        (Move.DECLINE, [], 0, 0),
        (Move.DECLINE, [MoveFlag.SHORT], 1, 1),
        (Move.DECLINE, [MoveFlag.FORCED], 1, 1),
    ],
)
def test_insurance_that_other_seats_cards_make_good_is_never_a_mistake(stack, move, flags, gained, forgone):
    stack("2S 3S KS 4S 5S AS")
    rules = Rules.parse("vegas,decks=1")
    stored = dealt(rules, [5, 5])
    stored.play(0, move, flags)
    stored.play(1, Move.DECLINE, [])
    gain = 2 * (2 * 16 - 31) / 47  # Two chips at 2 to 1, on 16 tens among 47 cards.
    result = graded(stored)
    assert result.expected == pytest.approx(hints.edge_of_bet(rules, 5).expected + gained * gain)
    assert result.mistakes == ()
    assert result.forgone == pytest.approx(forgone * gain)


@pytest.mark.parametrize("text", [*PRESETS, "vegas,decks=1,charlie=5,blackjack_pays=6:5"])
def test_a_flawless_follower_of_the_chart_is_always_right(text):
    rules, chance = Rules.parse(text), Random(text)
    chart, decisions = basic_chart(rules), 0
    for number in range(70):
        bet = chance.choice([1, 2, 3, 5, 25, 100, chance.randrange(1, 10**9)])
        stored = dealt(rules, [bet] * chance.choice([1, 1, 2]), f"{text} {number}")
        chips, moves = bet * chance.choice([0, 1, 9]), 0
        while not stored.played.is_over:
            seat, view = stored.seats_to_move[0], stored.played.view()
            mine, legal = view.seats[seat], view.legal_moves[seat]
            affordable = [move for move in legal if mine.cost(move) <= chips]
            flags = [MoveFlag.SHORT] * (len(affordable) < len(legal))
            flags += [MoveFlag.LAST_STAKE] * (Move.SPLIT in legal and chips == bet)
            move = chart.move(mine.hands[mine.active or 0], view.upcard.value, affordable)
            stored.play(seat, move, flags)
            chips, moves = chips - mine.cost(move), moves + (seat == 0)
        result = graded(stored)
        assert (result.decisions, result.best_decisions, result.mistakes) == (moves, moves, ()), (number, bet)
        decisions += moves
    assert decisions > 50
