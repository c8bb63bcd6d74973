"""Define the playing strategies that have names. Each is a chart, so the kernel can play it and the solver value it."""

import re
from collections.abc import Callable
from numbers import Real

from engine import Move, ParseError, Rules, View
from engine.lab.files import FilePath, is_path, parse_file
from engine.rules import read_rules
from engine.solver import Chart, basic_chart
from engine.solver.chart import COLUMNS, row_names
from engine.text import quote

Player = Callable[[View], Move | str]
Strategy = FilePath | Player | None
"""A strategy is a name, a chart or its path, any function from a view to a move, or None for the rules' default."""

TEXTBOOK_STRATEGY = "stay-on-16"


def default_strategy(rules: Rules) -> str:
    return TEXTBOOK_STRATEGY if rules.preset == "simple" else "basic"


def strategy_chart(rules: Rules | str, name: str) -> Chart:
    """Return the chart of `basic`, `stay-on-N`, `mimic-dealer` or `never-bust` under these rules."""
    rules = read_rules(rules)
    word = "-".join(str(name).lower().replace("_", " ").replace("stand", "stay").split())
    if word == "basic":
        return basic_chart(rules)
    if word == "mimic-dealer":
        return _staying_on(rules, hard=rules.dealer_stays, soft=rules.dealer_stays + rules.hit_soft)
    if word == "never-bust":
        return _staying_on(rules, hard=12, soft=18)
    if match := re.fullmatch(r"stay-on-([0-9]{1,9})", word):
        if not 2 <= (total := int(match[1])) <= 21:
            raise ParseError(f"No hand stays on {total}. Choose from stay-on-2 to stay-on-21.")
        return _staying_on(rules, hard=total, soft=total)
    raise ParseError(
        f"{quote(name)} is not a strategy. Choose basic, stay-on-N (as in {TEXTBOOK_STRATEGY}), mimic-dealer, "
        "never-bust or a chart."
    )


def player_for(rules: Rules, strategy: Strategy) -> Player:
    """Return the function that plays a strategy. Refuse a chart that lacks a row which these rules need."""
    if isinstance(strategy, Real):
        raise ParseError(f"{quote(strategy)} is not a strategy. For a number of games, write games={strategy}.")
    if is_path(strategy):
        return parse_file(strategy, lambda text: player_for(rules, Chart.parse(text, rules)))
    if not callable(strategy):
        return strategy_chart(rules, default_strategy(rules) if strategy is None else str(strategy))
    if isinstance(strategy, Chart):
        strategy.check(rules)
    return strategy


def _staying_on(rules: Rules, hard: int, soft: int) -> Chart:
    """Return the chart that hits below these hard and soft totals, and else stays."""

    def code(row: str) -> str:
        kind, total = row.split()
        return "S" if int(total) >= (soft if kind == "soft" else hard) else "H"

    return Chart({row: (code(row),) * len(COLUMNS) for row in row_names(rules, pairs=False)})
