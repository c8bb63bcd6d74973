from itertools import islice
from statistics import fmean, stdev

import numpy as np
import pytest

from engine import BlackjackError, Move, Rules, Shoe, act, deal
from engine.lab import batches, simulate, simulation, watch
from engine.lab.batches import empty_tally
from engine.lab.counts import HI_LO, INSURANCE, MAX_LEVEL, CardCounter, IndexPlay
from engine.lab.simulation import ramp_winnings, read_ramp
from engine.lab.tables import MAX_NET
from engine.solver import basic_chart

VEGAS = Rules.parse("vegas")
PLAYS = (
    IndexPlay(INSURANCE, "A", Move.INSURE, 3, Move.DECLINE),
    IndexPlay("hard 16", "T", Move.STAY, 0, Move.HIT),
    IndexPlay("hard 16", "T", Move.SURRENDER, -3, Move.HIT),
    IndexPlay("pair T", "6", Move.SPLIT, 4, Move.STAY),
    IndexPlay("hard 10", "T", Move.DOUBLE, 4, Move.HIT),
)


@pytest.mark.parametrize(
    ("running", "cards", "hits", "move"),
    [  # The cards are the player's, the hole card, the player's and the upcard. Half the shoe is dealt.
        (10, "9S TH 9D AC", 0, "insure"),  # 9 over 153 cards is 3.06.
        (9, "9S 2H 9D AC", 0, "decline"),  # 8 is 2.72: the hole card is not seen.
        (9, "TS 9H 6D TC", 0, "surrender"),
        (-7, "TS 9H 6D TC", 0, "surrender"),
        (-8, "TS 9H 6D TC", 0, "hit"),  # -9 is -3.06, which rounds down to -4.
        (0, "TS 9H 2D TC 4S", 1, "stay"),
        (-1, "TS 9H 2D TC 4S", 1, "hit"),
        (9, "8S 9H 8D TC", 0, "split"),
        (13, "TS 9H KD 6C", 0, "split"),
        (12, "TS 9H KD 6C", 0, "stay"),
        (20, "4S 9H 6D TC", 0, "double"),
        (20, "4S 9H 2D TC 4S", 1, "hit"),
    ],
)
def test_a_counter_goes_by_all_the_cards_seen(running, cards, hits, move):
    earlier = ["5S" if running > 0 else "KS"] * abs(running) + ["8S"] * (156 - abs(running))
    now = deal(VEGAS, Shoe(Shoe.stacked(earlier + cards.split()).cards, 156), [10])
    for _ in range(hits):
        now = act(now, "hit")
    assert CardCounter(basic_chart(VEGAS), HI_LO, PLAYS)(now.view()) == move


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
    losing = ramp_winnings(np.flip(tally), {0: 2}, bankroll=100)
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
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(BlackjackError, match=cause):
        simulate("simple", **{"count": "hi-lo"} | arguments)
