"""Name a chart's rows and codes, and say how the totals that a chart leaves out are played."""

from collections.abc import Mapping

from engine import Move, Rules
from engine.solver.values import NAMES, UPCARDS

CELLS = {
    "H": (Move.HIT,),
    "S": (Move.STAY,),
    "Dh": (Move.DOUBLE, Move.HIT),
    "Ds": (Move.DOUBLE, Move.STAY),
    "P": (Move.SPLIT,),
    "Rh": (Move.SURRENDER, Move.HIT),
    "Rs": (Move.SURRENDER, Move.STAY),
    "Rp": (Move.SURRENDER, Move.SPLIT),
}
"""This maps each code to its moves, of which the first legal one is played."""
COLUMNS = tuple(NAMES[upcard] for upcard in UPCARDS)
TOTALS = {False: range(2, 22), True: range(12, 22)}
"""These are the hard totals under False, and the soft ones under True."""

Row = tuple[str, ...]

_HITS, _STAYS = ("H",) * len(COLUMNS), ("S",) * len(COLUMNS)
_HITS_UP_TO = {False: 8, True: 12}
_STAYS_FROM = {False: 17, True: 19}


def total_row(total: int, is_soft: bool) -> str:
    """Return the name of a total's row, such as `hard 16`."""
    return f"{'soft' if is_soft else 'hard'} {total}"


def pair_row(value: int) -> str:
    """Return the name of the row for a pair of this value, such as `pair 8`."""
    return f"pair {NAMES[value]}"


def row_names(rules: Rules, *, pairs: bool = True) -> list[str]:
    """Return the names of the rows that a hand can reach under these rules."""
    hard = [total_row(total, False) for total in range(4 if rules.soft_aces else 2, 22)]
    soft = [total_row(total, True) for total in TOTALS[True] if rules.soft_aces]
    return hard + soft + [pair_row(value) for value in UPCARDS if pairs and rules.max_hands > 1]


def codes_for(name: str) -> list[str]:
    """Return the codes that a row may hold. Only a pair's may split."""
    return [code for code, moves in CELLS.items() if name.startswith("pair") or Move.SPLIT not in moves]


def by_total(rows: Mapping[str, Row], is_soft: bool) -> dict[int, Row]:
    """Return the hard or the soft rows by total, with the obvious ones beyond the lowest and highest filled in."""
    given = {total: rows[name] for total in TOTALS[is_soft] if (name := total_row(total, is_soft)) in rows}
    if not given:
        return {}
    lowest, highest = min(given), max(given)
    if below := _below(lowest, given[lowest], is_soft):
        given |= dict.fromkeys(range(TOTALS[is_soft].start, lowest), below)
    if _stays_above(highest, given[highest], is_soft):
        given |= dict.fromkeys(range(highest + 1, 22), _STAYS)
    return given


def _below(total: int, row: Row, is_soft: bool) -> Row | None:
    """Return the row for the totals below a chart's lowest, or None if it is not obvious."""
    if row == _HITS:
        return row
    if total > _HITS_UP_TO[is_soft] + 1:
        return None
    if is_soft or row == _STAYS:
        return row
    return None if "S" in row else _HITS  # A chart starts at the first total that doubles.


def _stays_above(total: int, row: Row, is_soft: bool) -> bool:
    """Say whether the totals above a chart's highest obviously stay."""
    if total >= _STAYS_FROM[is_soft]:
        return "H" not in row
    return row == _STAYS or total + 1 == _STAYS_FROM[is_soft]
