import random
import sys
import tracemalloc
from collections import Counter
from itertools import islice, product
from statistics import fmean, stdev

import numpy as np
import pytest

from engine import BlackjackError, Move, Rules, Shoe
from engine.lab import batches, games, play_game, simulate, strategy_chart, watch
from engine.lab.batches import from_engine, from_kernel
from engine.lab.counts import HI_LO, INSURANCE, CardCounter, IndexPlay, read_count
from engine.lab.estimate import estimate_share
from engine.lab.shuffle import random_key, shuffled
from engine.solver import Chart, basic_chart, chart_odds, expected_return
from engine.solver.chart import COLUMNS, row_names
from tests.engine.test_properties import random_rules
from tests.solver.test_chart import random_chart
from tests.solver.test_decision import view_of

SIMPLE, VEGAS = Rules.parse("simple"), Rules.parse("vegas")


def assert_same_games(rules, chart, seed, length, count=HI_LO, plays=()):
    counter = CardCounter(chart, count, plays)
    engine = list(from_engine(rules, counter if plays else chart, random_key(seed), length, count))
    kernel = list(from_kernel(rules, counter, random_key(seed), length, 2, True))
    for part in ("nets", "true_counts"):
        ours, theirs = (np.concatenate([getattr(batch, part) for batch in run]) for run in (kernel, engine))
        assert len(theirs) == length
        np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_array_equal(*(sum(batch.tally for batch in run) for run in (kernel, engine)))


def random_plays(rules, rng):
    """Insurance, and two for each cell, so that most choices turn on the count."""
    moves = [Move.HIT, Move.STAY, Move.DOUBLE, Move.SPLIT, Move.SURRENDER]
    plays = [IndexPlay(INSURANCE, "A", Move.INSURE, rng.randint(-3, 1), Move.DECLINE)]
    for row, upcard in product(row_names(rules), COLUMNS):
        for move, below in (rng.sample(moves[:2], 2), rng.sample(moves, 2)):
            plays.append(IndexPlay(row, upcard, move, rng.randint(-2, 2), below))
    return plays


def test_the_kernel_nets_and_counts_every_round_as_the_engine_does():
    for seed in range(40):
        rng = random.Random(seed)
        rules = random_rules(rng)
        assert_same_games(rules, random_chart(rules, rng), seed, 200)


@pytest.mark.parametrize("hole_card", ["peek", "hidden", "none"])
def test_the_kernel_makes_index_plays_and_insures_as_the_engine_does(hole_card):
    for seed, name in enumerate(["hi-lo", "halves", "ko", "zen"]):
        rng = random.Random(f"{hole_card} {seed}")
        rules = Rules.parse(f"{random_rules(rng)},hole_card={hole_card},insurance=yes,reshuffle_at=10,max_hands=4")
        assert_same_games(rules, random_chart(rules, rng), seed, 250, read_count(name), random_plays(rules, rng))


def test_the_kernel_ends_a_charlie_as_the_engine_does():
    rules = Rules.parse("european,charlie=5,hit_split_aces=yes")
    chart = Chart({**strategy_chart(rules, "stay-on-19").rows, **{f"pair {name}": ("P",) * 10 for name in COLUMNS}})
    hands = [hand for game in islice(watch(rules, chart, seed=0), 300) for hand in game[-1].seats[0].hands]
    assert {hand.is_split for hand in hands if hand.is_charlie(rules)} == {True, False}
    assert_same_games(rules, chart, 0, 300)


def test_the_kernel_goes_on_to_the_discards_as_the_engine_does():
    rules = Rules.parse("vegas,decks=1,reshuffle_at=10,dealer_stays=19,resplit_aces=yes,soft_aces=no")
    chart = Chart({**strategy_chart(rules, "stay-on-19").rows, **{f"pair {name}": ("P",) * 10 for name in COLUMNS}})
    left, ran_dry = 52, 0
    for *_, last in islice(watch(rules, chart, seed=0), 1500):
        left -= len(last.dealer.cards) + sum(len(hand.cards) for hand in last.seats[0].hands)
        ran_dry, left = ran_dry + (left < 0), left if left > 10 else 52
    assert ran_dry >= 3
    assert_same_games(rules, chart, 0, 1500)
    plays = [IndexPlay(f"hard {total}", up, Move.STAY, 0, Move.HIT) for total in (17, 18) for up in COLUMNS]
    assert_same_games(rules, chart, 0, 1000, read_count("zen"), plays)


def test_the_kernel_starts_a_block_as_the_engine_does(monkeypatch):
    for module in (batches, games):
        monkeypatch.setattr(module, "GAMES_PER_BLOCK", 64)
    assert_same_games(VEGAS, basic_chart(VEGAS), 0, 500)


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


def test_the_result_follows_the_seed_and_not_the_jobs():
    results = [
        simulate(VEGAS, games=1_500_001, seed=seed, jobs=jobs) for seed, jobs in [(7, 1), (7, 2), (7, 5), (8, 1)]
    ]
    assert results[0] == results[1] == results[2] != results[3]
    assert results[0].games == 1_500_001


def test_memory_is_flat_in_the_number_of_games():
    simulate(VEGAS, games=20_000)
    tracemalloc.start()
    simulate(VEGAS, games=10_000_000, jobs=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4_000_000


def test_a_summary_is_that_of_the_games_watched():
    nets = [game[-1].seats[0].net / 10 for game in islice(watch(VEGAS, seed=3), 1000)]
    signs, told = Counter(np.sign(nets)), []
    summary = simulate(VEGAS, seed=3, progress=told.append)
    assert (summary.games, summary.wins, summary.pushes, summary.losses) == (sum(told), signs[1], signs[0], signs[-1])
    assert (summary.mean_return, summary.stderr) == pytest.approx((fmean(nets), stdev(nets) / 1000**0.5))
    _, low, high = summary.estimates["return"]
    assert high - low == pytest.approx(2 * 1.96 * summary.stderr, rel=1e-4)


def test_wilsons_interval():
    """The examples of Newcombe (1998), Statistics in Medicine 17."""
    assert estimate_share(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert estimate_share(0, 20)[1:] == pytest.approx((0, 0.1611), abs=5e-5)


def test_one_game_gives_the_sign_of_its_net():
    results = [play_game(SIMPLE, seed=seed) for seed in range(60)]
    assert set(results) == {1, 0, -1}
    assert results == [simulate(SIMPLE, "stay-on-16", 1, seed=seed).mean_return for seed in range(60)]


def test_every_order_of_the_cards_is_as_likely():
    orders = Counter(shuffled(Shoe.stacked("AS 2S 3S 4S").cards, random_key(0), shoe) for shoe in range(4800))
    assert len(orders) == 24
    assert sum((count - 200) ** 2 / 200 for count in orders.values()) < 49.7  # Chi-square, 1 in 1,000.


def test_a_function_plays_as_its_chart_does_and_need_not_know_of_insurance():
    def textbook(view):
        return "hit" if view.seats[0].hands[0].total < 16 else "Stand"

    assert simulate(VEGAS, textbook, 500) == simulate(VEGAS, "stay-on-16", 500)


def test_a_function_may_insure():
    def insuring(view):
        return "insure" if "insure" in view.legal_moves[0] else "stay"

    # Staying takes no card, so both meet the same games. Insurance nets +1 or -0.5.
    dealers = [game[-1].dealer for game in islice(watch(VEGAS, "stay-on-2", seed=0), 500) if game[0].upcard.value == 1]
    gain = sum(1 if dealer.is_blackjack else -0.5 for dealer in dealers) / 500
    assert simulate(VEGAS, insuring, 500).mean_return - simulate(VEGAS, "stay-on-2", 500).mean_return == pytest.approx(
        gain
    )


def test_without_numba_the_engine_plays_the_same_games_and_says_so_on_a_long_run(monkeypatch):
    monkeypatch.setattr(batches, "SMALL_RUN", 10)
    monkeypatch.setattr(batches, "LONG_RUN", 300)
    compiled = simulate(VEGAS, games=300)
    with pytest.warns(RuntimeWarning, match="as a chart"):
        simulate(VEGAS, lambda view: "stay", 300)
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.warns(RuntimeWarning, match="Install the extra 'lab'"):
        assert simulate(VEGAS, games=300) == compiled


@pytest.mark.parametrize(
    ("rules", "name", "cards", "move"),
    [
        ("simple", "stay-on-16", "TS 9H 5D 9C", "hit"),
        ("simple", "Stand on 16", "TS 9H 6D 9C", "stay"),
        ("classic", "mimic-dealer", "TS 9H 7D 9C", "hit"),
        ("vegas", "mimic-dealer", "AS 9H 6D 9C", "stay"),
        ("downtown", "mimic-dealer", "AS 9H 6D 9C", "hit"),
        ("downtown", "mimic-dealer", "TS 9H 7D 9C", "stay"),
        ("vegas", "never-bust", "6S 9H 5D 9C", "hit"),
        ("vegas", "never-bust", "TS 9H 2D 9C", "stay"),
        ("vegas", "never-bust", "AS 9H 6D 9C", "hit"),
    ],
)
def test_a_named_strategy(rules, name, cards, move):
    assert strategy_chart(Rules.parse(rules), name)(view_of(rules, cards)) == move


def test_what_is_plainly_meant_is_taken():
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
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(BlackjackError, match=cause):
        simulate(SIMPLE, **arguments)
