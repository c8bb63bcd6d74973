"""Simulate games and betting systems, and run ready-made studies. See docs/python.md.

Everything here returns data, and the same data for the same seed.
"""

from engine.lab.betting import Betting, Limits, Sitting, Sittings, simulate_betting
from engine.lab.counting_study import study_counting
from engine.lab.counts import IndexPlay
from engine.lab.estimate import Estimate
from engine.lab.games import play_game, watch
from engine.lab.simulation import Summary, Winnings, simulate
from engine.lab.strategies import strategy_chart
from engine.lab.studies import study_betting, study_rules, study_strategies, study_variance

__all__ = [
    "Betting",
    "Estimate",
    "IndexPlay",
    "Limits",
    "Sitting",
    "Sittings",
    "Summary",
    "Winnings",
    "play_game",
    "simulate",
    "simulate_betting",
    "strategy_chart",
    "study_betting",
    "study_counting",
    "study_rules",
    "study_strategies",
    "study_variance",
    "watch",
]
