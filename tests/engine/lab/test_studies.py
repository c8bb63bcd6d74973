from itertools import islice

import numpy as np
import pytest

from engine import Rules
from engine.lab import study_betting, study_rules, study_strategies, study_variance, watch

SIMPLE = Rules.parse("simple")
LOSS, WIN = 0.497292, 0.414370
"""Of staying on 16, from a brute force."""


def chance_dealer_leads(games):
    by_net = np.ones(1)
    for _ in range(games):
        by_net = np.convolve(by_net, [LOSS, 1 - LOSS - WIN, WIN])
    return by_net[:games].sum()


def test_the_variance_study_meets_the_exact_distribution():
    study = study_variance(SIMPLE, games=1000, runs=4000)
    assert [spread.games for spread in study.spreads] == [10, 30, 100, 300, 1000]
    for spread in study.spreads:
        deviation = (WIN * (1 - WIN) / spread.games) ** 0.5
        assert spread.predicted == pytest.approx(deviation, rel=0.001)
        assert spread.deviation == pytest.approx(deviation, rel=0.04)
        assert spread.dealer_ahead == pytest.approx(chance_dealer_leads(spread.games), abs=0.03)
    assert chance_dealer_leads(study.games_until_dealer_leads) ** 10 == pytest.approx(0.95, abs=0.01)


def test_with_exact_chances_the_seed_does_not_sway_the_answer():
    studies = [study_variance("simple", games=1e2, runs=10, seed=seed) for seed in range(1, 4)]
    assert len({study.answer.partition("The exact")[2] for study in studies}) == 1
    assert studies[0].exact.loss == pytest.approx(LOSS, abs=1e-6)
    needed = studies[0].games_until_dealer_leads
    assert chance_dealer_leads(needed - 10) ** 10 < 0.95 < chance_dealer_leads(needed) ** 10
    assert studies[0].games_range is None


def test_without_exact_chances_the_answer_is_a_range():
    study = study_variance("simple,reshuffle_at=20", games=2000, runs=10)
    fewest, most = study.games_range
    assert study.exact is None
    assert fewest < study.games_until_dealer_leads < most
    assert fewest < 890 < most  # The cut hardly changes the chances.
    assert f"from {fewest:,} to {most:,} games" in study.answer


def test_the_variance_study_counts_games_won_and_not_chips():
    study = study_variance("vegas", games=3000, runs=100)
    assert study.spreads[-1].dealer_won_more == 1
    assert study.spreads[-1].dealer_ahead < 0.75  # Doubles and blackjacks win most of the chips back.
    assert study.games_until_dealer_leads < 3000


def test_the_variance_study_names_no_number_unless_the_dealer_is_known_to_win_more():
    assert "player wins more often" in study_variance("simple,dealer_stays=19", "basic", 10, runs=2).answer
    assert "too few" in study_variance("vegas", games=10, runs=2).answer


def test_the_strategies_study_ranks_every_threshold_below_the_best_play():
    study = study_strategies(SIMPLE)
    assert study.thresholds[16].win == pytest.approx(WIN, abs=1e-6)
    assert all(odds.expected_return < study.best_play for odds in study.thresholds.values())
    assert study.thresholds[study.best].expected_return > study.thresholds[16].expected_return


def test_the_rules_study_changes_one_rule_at_a_time():
    study = study_rules(Rules.parse("decks=8,reshuffle_at=300"))
    blackjack_wins = 2 * 32 * 128 / (416 * 415) * (1 - 2 * 31 * 127 / (414 * 413))
    assert study.changes["blackjack_pays=2:1"] == pytest.approx(blackjack_wins / 2)
    assert study.changes["resplit_aces=yes"] == 0
    assert "decks=1" in study.changes
    assert not {"decks=8", "charlie=no"} & set(study.changes)
    assert study.changes["charlie=5"] > study.changes["charlie=6"] > study.changes["charlie=7"] > 0
    simple, soft_aces, peek = (step.textbook for step in study.steps.values())
    assert simple.win == pytest.approx(WIN, abs=1e-6)
    assert peek.win == pytest.approx(soft_aces.win)  # The dealer's blackjack only turns some pushes into losses.
    assert peek.loss > soft_aces.loss


def test_the_rules_study_names_early_surrender(monkeypatch):
    monkeypatch.setattr("engine.lab.studies.OVERRIDES", ["hole_card=hidden", "hole_card=none", "decks=2"])
    study = study_rules("vegas,decks=1,reshuffle_at=always,max_hands=1")
    assert set(study.early_surrender) == {"hole_card=hidden", "hole_card=none"}
    # With no peek a double is lost to a blackjack too, so the gain is all the surrender's.
    assert study.early_surrender["hole_card=none"] < 0 < study.changes["hole_card=none"]
    assert study.label("hole_card=none") == "hole_card=none (early surrender)"
    assert "Without surrender, hole_card=hidden is worth" in study.answer


def test_no_system_beats_a_shoe_that_is_shuffled_every_game():
    study = study_betting(SIMPLE, sittings=2000)
    assert all(system.result.high < 0 for system in study.systems.values())
    assert study.systems["hi-lo"] == study.systems["flat"]
    assert study.systems["flat"].ahead_on_fewer_wins.value == 0
    assert "With martingale" in study.answer
    assert "In the long run, no" in study.answer


@pytest.mark.parametrize("rules", ["simple,dealer_stays=19", "vegas"])
def test_the_variance_study_points_to_simple_where_it_has_no_answer(rules):
    assert "Use --rules simple" in study_variance(rules, "basic", 10, runs=2).answer


def test_the_variance_study_lists_the_first_ten_runs():
    won = [game[-1].seats[0].net > 0 for game in islice(watch(SIMPLE, seed=0), 100)]
    [spread] = study_variance(SIMPLE, games=10, runs=12).spreads
    assert spread.first_runs == [sum(won[first : first + 10]) / 10 for first in range(0, 100, 10)]
