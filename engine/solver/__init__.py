"""Work out exact odds by enumeration. It needs NumPy only, and any thread may call it. See docs/python.md."""

from engine.solver.basic import basic_chart
from engine.solver.chart import Chart
from engine.solver.decision import hand_values, insurance_value, move_values
from engine.solver.game import Odds, chart_odds, dealer_outcomes, expected_return

__all__ = [
    "Chart",
    "Odds",
    "basic_chart",
    "chart_odds",
    "dealer_outcomes",
    "expected_return",
    "hand_values",
    "insurance_value",
    "move_values",
]
