import random
from collections import Counter
from itertools import accumulate, islice
from statistics import fmean, stdev

import numpy as np
import pytest

from engine import BlackjackError, Rules
from engine.lab import batches, play_game, simulate, simulation, strategy_chart, watch
from engine.lab.batches import empty_tally
from engine.lab.counts import MAX_LEVEL
from engine.lab.simulation import ramp_winnings, read_ramp
from engine.lab.tables import MAX_NET
from engine.solver import chart_odds, expected_return
from tests.engine.examples import PLAYS, random_chart, random_rules

SIMPLE = Rules.parse("simple")
VEGAS = Rules.parse("vegas")


@pytest.mark.parametrize("seed", range(6))
def test_a_simulation_finds_the_exact_odds(seed):
    rng = random.Random(seed)
    rules = Rules.parse(f"{random_rules(rng)},max_hands=1,reshuffle_at=always")
    chart = random_chart(rules, rng)
    odds, found = chart_odds(rules, chart), simulate(rules, chart, 2_000_000, seed=seed)
    assert (found.wins / found.games, found.pushes / found.games) == pytest.approx((odds.win, odds.push), abs=0.0014)
    assert found.mean_return == pytest.approx(odds.expected_return, abs=4 * found.stderr)


def test_a_simulation_finds_the_return_where_splits_are_worth_much():
    rules = Rules.parse("vegas,decks=8,dealer_stays=19,hole_card=none,resplit_aces=yes,reshuffle_at=always")
    found = simulate(rules, "basic", 10_000_000)
    assert found.mean_return == pytest.approx(expected_return(rules), abs=4 * found.stderr)


def test_a_summary_is_that_of_the_games_watched():
    nets = [game[-1].seats[0].net / 10 for game in islice(watch(VEGAS, seed=3), 1000)]
    signs, told = Counter(np.sign(nets)), []
    summary = simulate(VEGAS, seed=3, progress=told.append)
    assert (summary.games, summary.wins, summary.pushes, summary.losses) == (sum(told), signs[1], signs[0], signs[-1])
    assert (summary.mean_return, summary.stderr) == pytest.approx((fmean(nets), stdev(nets) / 1000**0.5))
    _, low, high = summary.estimates["return"]
    assert high - low == pytest.approx(2 * 1.96 * summary.stderr, rel=1e-4)


def test_numpy_integers_and_rules_as_text_are_taken():
    assert simulate("simple", games=1e2, seed=np.int8(3), jobs=1.0) == simulate(SIMPLE, games=100, seed=3)
    assert simulate(SIMPLE, games=np.int8(100)).games == 100
    assert play_game("simple", seed=np.int64(2)) == play_game(SIMPLE, seed=2)
    assert strategy_chart("simple", "never-bust") == strategy_chart(SIMPLE, "never-bust")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"strategy": "lucky"}, "'lucky' is not a strategy"),
        ({"strategy": "stay-on-22"}, "No hand stays on 22"),
        ({"strategy": lambda view: None}, "said 'None' to .* hit or stay"),
        ({"strategy": lambda view: "double"}, "said 'double' to .* hit or stay"),
        ({"games": 0}, "number of games cannot be '0'"),
        ({"games": 1.5}, "whole number"),
        ({"games": "1000"}, "cannot be the text '1000'"),
        ({"games": True}, "cannot be 'True'"),
        ({"games": float("inf")}, "whole number"),
        ({"jobs": 0}, "number of jobs"),
        ({"strategy": 1000}, "write games=1000"),
        ({"strategy": ["basic"]}, "is not a strategy"),
        ({"seed": None}, "A seed is a whole number"),
        ({"progress": True}, "Give a function"),
    ],
)
def test_a_bad_argument_is_refused(arguments, cause):
    with pytest.raises(BlackjackError, match=cause):
        simulate(SIMPLE, **arguments)


def test_the_winnings_are_those_of_the_games_watched():
    won, bets = [], []
    for *_, last in islice(watch("downtown", seed=1), 600):
        running = sum((2 <= card.value <= 6) - (card.value in (1, 10)) for card in last.earlier)
        true_count = running / ((104 - len(last.earlier)) / 52)
        bets.append(8 if true_count >= 4 else 3 if true_count >= -1 else 0)
        won.append(bets[-1] * last.seats[0].net / 10)
    found = simulate("downtown", games=600, count="hi-lo", ramp="4:8, -2:0, -1:3", seed=1).winnings
    assert set(bets) == {0, 3, 8}
    assert (found.win_rate, found.deviation) == pytest.approx((100 * fmean(won), 10 * stdev(won)))
    assert (found.played, found.mean_bet) == pytest.approx((fmean(map(bool, bets)), fmean(filter(None, bets))))


def test_the_risk_of_ruin_is_the_gamblers():
    tally = empty_tally()
    tally[MAX_LEVEL, [MAX_NET + 10, MAX_NET - 10]] = 510_000, 490_000
    found = ramp_winnings(tally, {0: 2}, bankroll=100)
    assert found.risk_of_ruin == pytest.approx((49 / 51) ** 50, rel=0.001)
    assert (found.win_rate, found.n0, found.score) == pytest.approx((4, 2500, 400), rel=0.001)


def test_a_losing_player_is_sure_of_ruin():
    tally = empty_tally()
    tally[MAX_LEVEL, [MAX_NET + 10, MAX_NET - 10]] = 490_000, 510_000
    losing = ramp_winnings(tally, {0: 2}, bankroll=100)
    assert (losing.n0, losing.score, losing.risk_of_ruin) == (None, None, 1)


def test_simulate_makes_the_best_index_plays_in_the_kernel_or_the_engine(monkeypatch):
    monkeypatch.setattr(simulation, "index_plays", lambda rules, count: PLAYS)  # Deriving them takes seconds.

    def play(indices):
        return simulate(VEGAS, games=600, count="zen", ramp={0: 1, 2: 5}, indices=indices)

    by_engine = play("all")
    monkeypatch.setattr(batches, "SMALL_RUN", 10)
    assert by_engine == play("all") == play(5) != play(1) != play(0) == play(None)


def test_a_ramp_is_read_as_typed():
    assert read_ramp(" +2 : 4, \N{MINUS SIGN}1:0,") == read_ramp({np.int8(2): 4.0, -1: 0}) == {-1: 0, 2: 4}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"count": None, "ramp": "0:1"}, "need a count"),
        ({"ramp": "1-12"}, "'1-12' is not a step"),
        ({"ramp": "1:1,2:1,000"}, "'000' is not a step"),
        ({"ramp": [1, 2, 4]}, "is not a ramp"),
        ({"ramp": "1:1,1:2"}, "two bets for a count of 1"),
        ({"ramp": "1:-1"}, "A bet in a ramp cannot be '-1'"),
        ({"ramp": "64:1"}, "from -63 to 63"),
        ({"ramp": "0:0"}, "sits out every round"),
        ({"indices": -1}, "indices cannot be '-1'"),
        ({"indices": True}, "like 18, or all"),
        ({"indices": 3, "strategy": lambda view: "stay"}, "amend a chart"),
        ({"bankroll": 0}, "bankroll"),
    ],
)
def test_a_bad_counting_argument_is_refused(arguments, cause):
    with pytest.raises(BlackjackError, match=cause):
        simulate("simple", **{"count": "hi-lo"} | arguments)


def coin_tosses(wins, losses):
    tally = empty_tally()
    tally[MAX_LEVEL, [MAX_NET + 10, MAX_NET - 10]] = wins, losses
    return ramp_winnings(tally, {0: 1}, bankroll=50)


@pytest.mark.parametrize(("wins", "losses"), [(535, 465), (465, 535), (500, 500), (19, 1), (200, 0)])
def test_games_that_cannot_tell_a_win_from_a_loss_give_no_risk_of_ruin(wins, losses):
    found = coin_tosses(wins, losses)
    assert (found.n0, found.score, found.risk_of_ruin, found.risk_of_ruin_interval) == (None,) * 4
    assert found.more_games == pytest.approx((5 / 0.005) ** 2, rel=0.1)


def test_the_intervals_hold_the_true_figures_nineteen_times_in_twenty():
    found = [coin_tosses(wins, 10**6 - wins) for wins in np.random.default_rng(0).binomial(10**6, 0.51, 400)]
    for name, true in {"risk_of_ruin": (49 / 51) ** 50, "n0": 2499, "score": 1e6 / 2499}.items():
        intervals = [getattr(each, f"{name}_interval") for each in found]
        assert fmean(low < true < high for low, high in intervals) == pytest.approx(0.95, abs=0.03)


def test_a_counter_plays_many_games_by_default_if_the_kernel_can(monkeypatch):
    monkeypatch.setattr(simulation, "COUNTING_GAMES", 20_000)
    assert simulate(SIMPLE, count="zen").games == 20_000
    assert simulate(SIMPLE, lambda view: "stay", count="zen").games == 1000


def test_a_counters_bankroll_follows_the_games_watched_until_it_is_lost():
    nets = np.reshape([game[-1].seats[0].net / 5 for game in islice(watch(SIMPLE, seed=1), 600)], (30, 20))
    paths = simulation.counter_bankrolls(batches.Simulator(SIMPLE, None, 1, 1, None), 600, {0: 2}, 6)
    assert [list(path) for path in paths] == [
        list(accumulate(row, lambda chips, net: chips and chips + net, initial=6)) for row in nets
    ]
