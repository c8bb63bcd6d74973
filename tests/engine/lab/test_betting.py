import random
from itertools import accumulate, islice, takewhile
from statistics import fmean, stdev

import numpy as np
import pytest

from engine import BlackjackError, Rules
from engine.lab import Limits, batches, simulate, simulate_betting, watch
from engine.lab.betting import SYSTEMS, play_sittings
from engine.solver import basic_chart, chart_odds
from tests.engine.examples import random_chart, random_rules

VEGAS = Rules.parse("vegas")
SITTINGS = {  # name: (system, limits, each game's net for one chip, each game's bet)
    "flat bets the minimum": ("flat", Limits(), [1, -1, 1.5], [5, 5, 5]),
    "martingale doubles until a win": ("martingale", Limits(), [-1, -1, 0, 1, -1], [5, 10, 20, 20, 5]),
    "the table's limit stops the doubling": ("martingale", Limits(max_bet=15), [-1, -1, -1, 1], [5, 10, 15, 15]),
    "a long losing streak overflows nothing": ("martingale", Limits(max_bet=5), [-1] * 70, [5] * 70),
    "the last chips go in, and ruin ends it": ("martingale", Limits(22), [-1, -1, -1, 1], [5, 10, 7, 0]),
    "paroli doubles for three wins": ("paroli", Limits(), [1, 0, 1, 1, 1, -1, 1], [5, 10, 10, 20, 5, 10, 5]),
    "d'alembert steps by one": ("dalembert", Limits(), [1, -1, -2, 0, 1, 1, 1], [5, 5, 10, 15, 15, 10, 5]),
}


def sit_once(system, limits, nets, counts):
    nets, counts = (np.array(row, np.int8)[:, None] for row in (np.multiply(nets, 10), counts))
    return play_sittings(SYSTEMS[system], limits, nets, counts, np.dstack([nets] * 8))[0]


@pytest.mark.parametrize(("system", "limits", "nets", "bets"), SITTINGS.values(), ids=list(SITTINGS))
def test_a_system_bets_by_its_rule(system, limits, nets, bets):
    sums = sit_once(system, limits, nets, [0] * len(nets))
    assert (sums["staked"], sums["result"] / 10) == (sum(bets), np.dot(bets, nets))
    assert (sums["ruin"], sums["ahead"]) == (0 in bets, np.dot(bets, nets) > 0)


def test_hi_lo_bets_by_the_true_count():
    bets = [sit_once("hi-lo", Limits(min_bet=1), [1], [count])["staked"] for count in (-9, 0, 1, 2, 3, 4, 5, 30)]
    assert bets == [1, 1, 1, 2, 4, 8, 12, 12]


def test_ahead_on_fewer_wins_needs_both():
    sittings = ([-1, -1, 1], [-1, 1], [-1, 1, -1, -1])
    assert [sit_once("martingale", Limits(), nets, [0] * len(nets))["ahead_on_fewer_wins"] for nets in sittings] == [
        1,
        0,
        0,
    ]


def test_sittings_are_stretches_of_the_games_watched(monkeypatch):
    monkeypatch.setattr(batches, "_ROWS_PER_GRID", 7)
    nets = [game[-1].seats[0].net / 2 for game in islice(watch(VEGAS, seed=0), 1500)]
    results = [sum(nets[first : first + 30]) for first in range(0, 1500, 30)]
    run = simulate_betting(VEGAS, games=30, sittings=50, systems=["Flat", "d'Alembert"])
    assert list(run.systems) == ["flat", "dalembert"]
    assert run.summary == simulate(VEGAS, games=1500)
    flat = run.systems["flat"]
    assert flat.ahead.value == fmean(result > 0 for result in results)
    assert flat.result.value == pytest.approx(fmean(results))
    assert flat.result.high - flat.result.value == pytest.approx(1.96 * stdev(results) / 50**0.5, rel=1e-4)


def test_the_risk_of_ruin_is_that_of_a_random_walk():
    by_bets_held = np.eye(60)[3]
    for _ in range(50):
        ruined, by_bets_held[0] = by_bets_held[0], 0
        by_bets_held = np.convolve(by_bets_held, [0.497292, 0.088339, 0.414370], "same")
        by_bets_held[0] += ruined
    run = simulate_betting(Rules.parse("simple"), games=50, sittings=20_000, systems=["flat"], limits=Limits(15))
    assert run.systems["flat"].ruin.value == pytest.approx(by_bets_held[0], abs=0.01)
    assert run.systems["flat"].ahead.value == pytest.approx(by_bets_held[4:].sum(), abs=0.01)


def test_an_unknown_system_is_refused():
    with pytest.raises(BlackjackError, match="'fibonacci' is not a betting system"):
        simulate_betting(VEGAS, systems=["fibonacci"])


def test_impossible_limits_are_refused():
    for limits, cause in [({"bankroll": 4}, "bankroll"), ({"min_bet": 0}, "minimum"), ({"max_bet": 4}, "maximum")]:
        with pytest.raises(BlackjackError, match=cause):
            Limits(**limits)


def test_functions_fare_as_the_systems_that_they_spell_out():
    def martingale(sitting):
        losses = takewhile(lambda result: result <= 0, reversed(sitting.results))
        return sitting.limits.min_bet * 2 ** sum(result < 0 for result in losses)

    def hi_lo(sitting):
        running = sum((2 <= card.value <= 6) - (card.value in (1, 10)) for card in sitting.seen)
        return 5 * [1, 1, 2, 4, 8, 12][min(max(running * 52 // (104 - len(sitting.seen)), 0), 5)]

    systems = {"a": martingale, "b": "martingale", "c": hi_lo, "d": "hi-lo"}
    a, b, c, d = simulate_betting(
        "vegas,decks=2", games=30, sittings=20, systems=systems, limits=Limits(100, 5, 50)
    ).systems.values()
    assert a == b != c == d
    assert 0 < a.ruin.value < 1


def test_a_function_may_sit_out_once_it_sees_itself_ahead():
    def until_ahead(sitting):
        assert sitting.bankroll == 1000 + sum(sitting.results)
        assert sitting.bets == [10] * len(sitting.results)
        return 10 if sitting.bankroll <= 1000 else 0

    totals = list(accumulate(game[-1].seats[0].net for game in islice(watch(VEGAS, seed=0), 50)))
    run = simulate_betting(VEGAS, games=50, sittings=1, systems=[until_ahead, lambda sitting: 0])
    assert run.systems["until_ahead"].result.value == next(total for total in totals if total > 0) != totals[-1]
    assert (run.systems["<lambda>"].result.value, run.systems["<lambda>"].mean_bet) == (0, 0)


@pytest.mark.parametrize(
    ("systems", "names"), [("hi-lo", ["hi-lo"]), ("flat, Paroli", ["flat", "paroli"]), (["flat", "All"], [*SYSTEMS])]
)
def test_text_names_systems(systems, names):
    run = simulate_betting("simple", games=np.int8(2), sittings=1e1, systems=systems, limits=Limits(np.int8(100)))
    assert list(run.systems) == names


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"systems": lambda sitting: None}, "said 'None'"),
        ({"systems": lambda sitting: 1}, "said '1'. .* 5 or more, or 0 to sit out"),
        ({"systems": lambda sitting: 7.5}, "whole number"),
        ({"systems": [lambda sitting: 5, lambda sitting: 6]}, "Two betting systems are called"),
        ({"systems": None}, "'None' is not a betting system"),
        ({"limits": 500}, "Give Limits"),
    ],
)
def test_a_bad_betting_argument_is_refused(arguments, cause):
    with pytest.raises(BlackjackError, match=cause):
        simulate_betting("simple", games=2, sittings=2, **arguments)


def stakes_all_it_can(view):
    return next(move for move in ("insure", "split", "double", "hit", "stay") if move in view.legal_moves[0])


@pytest.mark.parametrize("strategy", ["basic", stakes_all_it_can])
@pytest.mark.parametrize("bankroll", [10, 15, 20, 35])
def test_nobody_loses_more_than_the_bankroll(strategy, bankroll):
    for seed in range(4):
        run = simulate_betting(VEGAS, strategy, 3, systems="flat", sittings=30, limits=Limits(bankroll, 10), seed=seed)
        assert np.min(run.systems["flat"].bankrolls) >= 0


def test_a_player_with_one_bet_gets_the_odds_of_a_game_without_doubles_and_splits():
    rules, chart = "vegas,reshuffle_at=always", basic_chart(VEGAS)
    exact = chart_odds(f"{rules},double=no,max_hands=1", chart).expected_return
    run = simulate_betting(rules, chart, 1, systems="flat", sittings=500_000, limits=Limits(1, 1))
    assert run.systems["flat"].result.value == pytest.approx(exact, abs=0.005)  # Borrowing is worth 0.02.


def test_a_function_that_insists_on_a_double_plays_basic_strategy_without_the_chips():
    def doubles_on_eleven(view):
        [hand] = view.seats[0].hands
        return "double" if (hand.total, len(hand.cards)) == (11, 2) else basic_chart("classic")(view)

    arguments = {"games": 1, "systems": "flat", "sittings": 200, "limits": Limits(5)}
    run = simulate_betting("classic,double=any,reshuffle_at=always", doubles_on_eleven, **arguments)
    assert run.systems == simulate_betting("classic,reshuffle_at=always", "basic", **arguments).systems


@pytest.mark.parametrize("seed", range(6))
def test_the_kernel_and_the_engine_bet_alike_near_ruin(monkeypatch, seed):
    rng = random.Random(seed)
    rules = Rules.parse(f"{random_rules(rng)},double=any,double_after_split=yes,max_hands=4")
    arguments = {"strategy": random_chart(rules, rng), "games": 10, "sittings": 30, "limits": Limits(27), "seed": seed}
    by_engine = simulate_betting(rules, **arguments)
    monkeypatch.setattr(batches, "SMALL_RUN", 10)
    by_kernel = simulate_betting(rules, **arguments)
    assert by_kernel == by_engine
    for name in SYSTEMS:
        np.testing.assert_array_equal(by_kernel.systems[name].bankrolls, by_engine.systems[name].bankrolls)
