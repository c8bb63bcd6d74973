"""Define a strategy chart, which has a move for each total or pair against each upcard, and write it as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from io import IOBase
from itertools import groupby
from types import MappingProxyType

from engine import Hand, Move, ParseError, Rules, View
from engine.figures import html_table
from engine.rules import read_rules
from engine.solver.chart_file import read_rows
from engine.solver.chart_rows import CELLS, COLUMNS, Row, by_total, codes_for, pair_row, row_names, total_row
from engine.solver.values import UPCARDS
from engine.text import either, quote

__all__ = ["CELLS", "COLUMNS", "Chart", "pair_row", "row_names", "total_row"]

_Plays = dict[int, dict[int, tuple[Move, ...]]]
"""These are the moves to try, by a total or a paired card and then by upcard."""

_NEVER_SPLIT = (pair_row(5), pair_row(10))
"""A chart may leave out these pairs, which then play by their totals."""
_ROWS = ["hard 2", "hard 3", *row_names(Rules(max_hands=2))]


@dataclass(frozen=True, slots=True, repr=False)
class Chart:
    """A chart has rows such as `hard 16`, `soft 18` and `pair 8`, each with a code for the upcards 2 to 9, T and A.

    A pair that may not be split plays by its total, as all do without pair rows.
    Called with a view, a chart is a strategy.
    """

    rows: Mapping[str, tuple[str, ...]]
    _totals: tuple[_Plays, _Plays] = field(init=False, compare=False)
    """These are the plays of the hard totals, then those of the soft ones."""
    _pairs: _Plays = field(init=False, compare=False)

    def __post_init__(self) -> None:
        for name, cells in self.rows.items():
            _check_row(name, cells)
        in_order = {name: tuple(self.rows[name]) for name in _ROWS if name in self.rows}
        object.__setattr__(self, "rows", MappingProxyType(in_order))
        pairs = {value: in_order[pair_row(value)] for value in UPCARDS if pair_row(value) in in_order}
        object.__setattr__(self, "_pairs", _moves_by_upcard(pairs))
        object.__setattr__(
            self, "_totals", (_moves_by_upcard(by_total(in_order, False)), _moves_by_upcard(by_total(in_order, True)))
        )

    @staticmethod
    def parse(text: str, rules: Rules | str | None = None) -> "Chart":
        """Read CSV, ours or a published chart's. Only a cell such as `Ph`, which depends on them, needs the rules."""
        if not isinstance(text, str | IOBase):
            raise ParseError(f"{quote(text)} is not a chart's text. Give what the file holds, as from Path.read_text.")
        return Chart(read_rows(text, None if rules is None else read_rules(rules)))

    def to_csv(self) -> str:
        return "".join(f"{name},{','.join(cells)}\n" for name, cells in {"hand": COLUMNS, **self.rows}.items())

    def to_dict(self) -> dict[str, dict[str, str]]:
        """Return the codes by row, and then by upcard."""
        return {name: dict(zip(COLUMNS, cells, strict=True)) for name, cells in self.rows.items()}

    def check(self, rules: Rules | str) -> None:
        """Refuse a chart that cannot play a hand which these rules can come to. It may leave out all the pairs."""
        known = {total_row(total, is_soft) for is_soft in (False, True) for total in self._totals[is_soft]}
        known.update(self.rows, _NEVER_SPLIT)
        for name in row_names(read_rules(rules), pairs=bool(self._pairs)):
            if name not in known:
                raise _missing_row_error(name)

    def move(self, hand: Hand, upcard: int, legal: Sequence[Move]) -> Move:
        """Return the chart's choice among the legal moves, against an upcard's value. It never insures."""
        if Move.DECLINE in legal:
            return Move.DECLINE
        row = self._totals[hand.is_soft].get(hand.total)
        if row is None:
            raise _missing_row_error(total_row(hand.total, hand.is_soft))
        if Move.SPLIT in legal:
            row = self._pairs.get(hand.cards[0].value, row)
        for move in row[upcard]:
            if move in legal:
                return move
        return Move.STAY

    def __call__(self, view: View, seat: int = 0) -> Move:
        if not isinstance(view, View):
            raise ParseError(f"A chart plays from a view, not a {type(view).__name__}. Give it a round's view().")
        mine = view.seats[seat]
        return self.move(mine.hands[mine.active or 0], view.upcard.value, view.legal_moves[seat])

    def sections(self) -> dict[str, list[tuple[str, tuple[str, ...]]]]:
        """Return the rows to print under `Hard`, `Soft` and `Pair`. Neighbouring totals that play alike are joined."""
        sections: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
        for (kind, cells), run in groupby(self.rows, lambda name: (name.split()[0], self.rows[name])):
            labels = [name.split()[1] for name in run]
            if kind == "pair":
                labels = [f"{label},{label}" for label in labels]
            elif len(labels) > 1:
                labels = [f"{labels[0]}-{labels[-1]}"]
            sections.setdefault(kind.title(), []).extend((label, cells) for label in labels)
        return sections

    def legend(self) -> dict[str, str]:
        """Return the meaning of each code that this chart uses."""
        used = {code for cells in self.rows.values() for code in cells}
        return {code: ", else ".join(moves) for code, moves in CELLS.items() if code in used}

    def __hash__(self) -> int:
        return hash(tuple(self.rows.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Chart, (dict(self.rows),)

    def __str__(self) -> str:
        blocks = [
            [
                f"{label:<6}{''.join(f'{cell:<3}' for cell in cells)}".rstrip()
                for label, cells in [(kind, COLUMNS), *rows]
            ]
            for kind, rows in self.sections().items()
        ]
        blocks.append([f"{code:<3}{meaning}" for code, meaning in self.legend().items()])
        return "\n\n".join("\n".join(block) for block in blocks)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return html_table(self.to_dict())


def _moves_by_upcard(rows: Mapping[int, Row]) -> _Plays:
    return {key: {upcard: CELLS[code] for upcard, code in zip(UPCARDS, row, strict=True)} for key, row in rows.items()}


def _check_row(name: str, cells: Sequence[str]) -> None:
    if name not in _ROWS:
        raise ParseError(f"{quote(name)} is not a row of a chart. Write one like hard 16, soft 18 or pair 8.")
    if len(cells) != len(COLUMNS):
        raise ParseError(f"{name} has {len(cells)} moves. Give one for each of the {len(COLUMNS)} upcards.")
    codes = codes_for(name)
    for column, code in zip(COLUMNS, cells, strict=True):
        if code not in codes:
            problem = f"cannot be {quote(code)}" if code else "is empty"
            raise ParseError(f"{name} against {column} {problem}. Write {either(codes)}.")


def _missing_row_error(name: str) -> ParseError:
    return ParseError(f"The chart has no row for {name}. Add one.")
