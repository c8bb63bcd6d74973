"""What a chart's header says of its columns: a grid of upcards, or a line for each cell."""

import re
from dataclasses import dataclass

from engine import ParseError
from engine.solver.chart_rows import COLUMNS
from engine.solver.chart_words import read_upcard
from engine.solver.values import NAMES, UPCARDS
from engine.text import DELIMITERS, csv_rows, either, quote

CHART_DELIMITERS = DELIMITERS + " "

_ROLES = {  # A column has the first role that one of its words names.
    "figure": {"ev", "expected", "return", "prob", "probability", "count", "index", "id"},
    "upcard": {"dealer", "dealers", "upcard", "up", "house"},
    "move": {"action", "move", "decision", "play", "strategy", "advice", "recommendation"},
    "kind": {"type", "kind", "category", "section", "table"},
    "soft": {"soft", "ace"},
    "pair": {"pair"},
    "hand": {"hand", "player", "total", "sum", "value", "cards"},
}


@dataclass(frozen=True, slots=True)
class Header:
    """Columns count from 0."""

    hand: int
    moves: dict[int, int | None]
    """The columns that hold moves, each with its upcard, unless the line gives that."""
    upcard: int | None
    kinds: list[int]
    """The columns that may say hard, soft or pair."""
    flags: dict[int, str]
    """The columns that say whether a hand is `soft`, or a `pair`."""

    @property
    def width(self) -> int:
        """How many cells a whole row has."""
        return 1 + max(self.hand, self.upcard or 0, *self.moves, *self.kinds)


def read_header(cells: list[str]) -> Header | None:
    return _grid(cells) or _list(cells)


def why_no_header(text: str) -> ParseError:
    """Names the line that comes nearest to being one."""
    for line, cells in csv_rows(text, _has_most_upcards, delimiters=CHART_DELIMITERS):
        found = list(_upcards(cells).values())
        if missing := [NAMES[upcard] for upcard in UPCARDS if upcard not in found]:
            problem = f"has no column for the upcard {either(missing)}"
        elif "0" in cells:
            problem = "numbers its columns from 0, which does not say where the ace is"
        else:
            problem = "has an upcard twice. Put tables below one another"
        return ParseError(f"Line {line}: the header {problem}. Write it as hand,{','.join(COLUMNS)}.")
    way_out = f"Start the chart with hand,{','.join(COLUMNS)}, or with hand,upcard,move for a line a cell."
    for line, cells in csv_rows(text, lambda cells: len(cells) > 2 and any(map(_role, cells))):
        for role in ("hand", "upcard", "move"):
            if len(named := [quote(cell) for cell in cells if _role(cell) == role]) > 1:
                return ParseError(f"Line {line}: the {role} could be in {either(named[:5])}. Keep one such column.")
        return ParseError(f"Line {line}: the columns {quote(', '.join(cells))} are not those of a chart. {way_out}")
    for line, cells in csv_rows(text, any):
        return ParseError(f"Line {line}: {quote(','.join(cells))} does not name the upcards. {way_out}")
    return ParseError(f"The chart is empty. {way_out}")


def _has_most_upcards(cells: list[str]) -> bool:
    return len(set(_upcards(cells).values())) > len(UPCARDS) / 2


def _upcards(cells: list[str]) -> dict[int, int]:
    """Beside a column for A, one headed 1 or 11 is something else."""
    others = ("1", "11") if "A" in map(str.upper, cells) else ()
    return {column: card for column, cell in enumerate(cells) if cell not in others and (card := read_upcard(cell))}


def _grid(cells: list[str]) -> Header | None:
    upcards = _upcards(cells)
    found = list(upcards.values())
    is_numbered = "0" in cells and "A" not in map(str.upper, cells)
    if is_numbered or set(found) != set(UPCARDS) or all(found.count(value) > 1 for value in UPCARDS):
        return None
    names, first = [cell.lower() for cell in cells], min(upcards)
    if "hand" not in names and first == 0:  # No cell stands above the hands.
        return _grid(["hand", *cells])
    hand = names.index("hand") if "hand" in names else first - 1
    before = [column for column in range(first) if column != hand]
    return Header(hand, dict(upcards), None, before, _flags(cells, before))


def _list(cells: list[str]) -> Header | None:
    roles = list(map(_role, cells))
    if any(roles.count(role) != 1 for role in ("hand", "upcard", "move")):
        return None
    kinds = [column for column, role in enumerate(roles) if role in ("kind", "soft", "pair", None)]
    return Header(roles.index("hand"), {roles.index("move"): None}, roles.index("upcard"), kinds, _flags(cells, kinds))


def _flags(cells: list[str], columns: list[int]) -> dict[int, str]:
    return {column: role for column in columns if (role := _role(cells[column])) in ("soft", "pair")}


def _role(cell: str) -> str | None:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", cell)}
    return next((role for role, names in _ROLES.items() if words & names), None)
