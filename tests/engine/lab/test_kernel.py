import random
from itertools import islice, product

import numpy as np
import pytest

from engine import Move, Rules
from engine.lab import batches, games, strategy_chart, watch
from engine.lab.batches import from_engine, from_kernel
from engine.lab.counts import HI_LO, INSURANCE, CardCounter, IndexPlay, read_count
from engine.lab.shuffle import random_key
from engine.solver import Chart, basic_chart
from engine.solver.chart import COLUMNS, row_names
from tests.engine.examples import random_chart, random_rules

VEGAS = Rules.parse("vegas")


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


@pytest.mark.parametrize("shoe", ["reshuffle_at=always", "decks=1,reshuffle_at=10,dealer_stays=19,soft_aces=no"])
def test_the_kernel_plays_with_few_chips_as_the_engine_does(shoe):
    rules, key = Rules.parse(f"vegas,resplit_aces=yes,{shoe}"), random_key(0)
    rows = {name: ("P" if "pair" in name else "Dh" if int(name[5:]) < 19 else "S",) * 10 for name in row_names(rules)}
    chart = Chart(rows)
    [batch] = from_kernel(rules, CardCounter(chart), key, 600, 1, True, betting=True)
    played = islice(games.endless_games(rules, chart, key), 600)
    nets = [[games.net_with_chips(game, chart, 10 * bets) for bets in range(1, 9)] for game in played]
    np.testing.assert_array_equal(batch.short_nets, nets)
    assert (batch.short_nets[:, 4] != batch.nets).any()
