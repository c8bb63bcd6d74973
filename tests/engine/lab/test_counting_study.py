"""The counting study, against published figures and first principles."""

import re
import sys

import numpy as np
import pytest

from engine import Move, Rules
from engine.lab import counting_study, simulate
from engine.lab.counting_study import correlation, study_counting
from engine.lab.counts import COUNTS, HI_LO, read_count
from engine.lab.returns import level_returns

# Points of return for one card out of six decks, from bjstrat.net.
EFFECTS = (-0.094, 0.069, 0.082, 0.110, 0.141, 0.079, 0.041, -0.008, -0.040, -0.091)


@pytest.fixture(scope="module", autouse=True)
def fewer_games():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting_study, "GAMES", 10**7)
        yield


@pytest.fixture(scope="module")
def study():
    return study_counting("vegas,max_hands=2", "hi-lo")


def indices(plays):
    return {(play.hand, play.upcard, play.move): (play.index, play.below) for play in plays}


def test_the_studys_tags_read_back_as_its_count(study):
    assert read_count(study.tags) == HI_LO


def test_the_effects_of_removal_are_the_published_ones(study):
    assert list(study.effects) == list("A23456789T")
    assert [100 * effect for effect in study.effects.values()] == pytest.approx(EFFECTS, abs=0.004)


def test_the_betting_correlations_are_the_published_ones(study):
    """From blackjackapprenticeship.com."""
    assert study.betting_correlation == pytest.approx(0.97, abs=0.02)
    for name, published in (("hi-opt-1", 0.88), ("hi-opt-2", 0.91)):
        found = correlation(np.array(COUNTS[name]), np.array([*study.effects.values()]))
        assert found == pytest.approx(published, abs=0.02)


def test_plays_come_by_their_worth(study):
    worths = [play.worth for play in study.indices]
    assert worths == sorted(worths, reverse=True)
    assert {("insurance", "A"), ("hard 16", "T")} < {(play.hand, play.upcard) for play in study.indices[:3]}


def test_a_cell_can_have_two_plays(study):
    found = indices(study.indices)
    assert found["hard 15", "T", Move.SURRENDER][0] < found["hard 15", "T", Move.STAY][0]
    assert not [play for play in study.indices if (play.move, play.below) == (Move.HIT, Move.STAY)]


def test_the_plays_worths_add_up_to_the_best_plays_gain(study):
    gain = sum(level.frequency * (level.expected_return - level.basic) for level in study.levels)
    assert 0.75 * gain < sum(play.worth for play in study.indices) < gain


def test_a_count_of_tens_is_perfect_for_insurance():
    """This one starts two decks at -4, and stands at 4 when exactly a third of the unseen cards are tens."""
    tens = study_counting("classic,decks=2,insurance=yes,reshuffle_at=52", [1] * 9 + [-2])
    assert (tens.is_balanced, tens.start, tens.insurance_correlation) == (False, -4, pytest.approx(1))
    assert indices(tens.indices)["insurance", "A", Move.INSURE][0] in (4, 5)


def test_playing_efficiency_is_near_hi_los_well_known_half(study):
    assert study.playing_efficiency == pytest.approx(0.5, abs=0.1)


def test_the_return_rises_half_a_point_with_each_true_count(study):
    basic = {level.count: level.basic for level in study.levels}
    assert (basic[3] - basic[-3]) / 6 == pytest.approx(0.005, abs=0.001)
    assert basic[0] < 0 < basic[1]


@pytest.mark.parametrize("rules", ["vegas,max_hands=1,charlie=5", "downtown,max_hands=1,decks=1,reshuffle_at=15"])
def test_the_studys_winnings_are_those_of_its_ramp_and_indices_with_another_seed(rules):
    study = study_counting(rules)
    played = simulate(rules, games=1e7, count="hi-lo", ramp=study.ramp, indices=study.indices, seed=7).winnings
    stated, margin = map(float, re.search(r"nets about (\S+) ±(\S+) units", study.answer).groups())
    assert played.win_rate == pytest.approx(stated, abs=margin + 2 * played.win_rate_stderr)


def test_under_charlie_index_plays_fall_short_of_the_best_play():
    levels = level_returns(Rules.parse("vegas,max_hands=1,charlie=5"), HI_LO)
    assert sum(level.frequency * (level.expected_return - level.indexed) for level in levels) > 0.002


def test_the_ramp_rises_where_the_player_gains_the_edge(study):
    assert study.ramp == {0: 1, 1: 8}


def test_without_the_kernel_the_study_states_no_winnings(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    study = study_counting("simple,reshuffle_at=30")
    assert (study.winnings, "Install the extra 'lab'" in study.answer) == (None, True)


def test_the_studys_repr_is_short(study):
    assert len(repr(study)) < 1000
