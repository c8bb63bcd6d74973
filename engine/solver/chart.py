"""A strategy chart: a move for each total or pair against each upcard, and its text as a grid and as CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType

from engine import Hand, Move, ParseError, Rules, View
from engine.solver.values import NAMES, UPCARDS
from engine.text import csv_rows, either, quote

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
"""Each code's moves, of which the first legal one is played."""
COLUMNS = tuple(NAMES[upcard] for upcard in UPCARDS)

_SPELLINGS = {code.lower(): code for code in CELLS} | {"d": "Dh", "r": "Rh"}


def total_row(total: int, is_soft: bool) -> str:
    return f"{'soft' if is_soft else 'hard'} {total}"


def pair_row(value: int) -> str:
    return f"pair {NAMES[value]}"


def row_names(rules: Rules, *, pairs: bool = True) -> list[str]:
    """The rows that these rules can come to."""
    hard = [total_row(total, False) for total in range(4 if rules.soft_aces else 2, 22)]
    soft = [total_row(total, True) for total in range(12, 22) if rules.soft_aces]
    return hard + soft + [pair_row(value) for value in UPCARDS if pairs and rules.max_hands > 1]


_ROWS = ["hard 2", "hard 3", *row_names(Rules(max_hands=2))]


@dataclass(frozen=True, slots=True, repr=False)
class Chart:
    """Rows such as `hard 16`, `soft 18` and `pair 8`, each with a code for the upcards 2 to 9, T and A.

    A pair that may not be split plays by its total, as all do without pair rows.
    Called with a view, a chart is a strategy.
    """

    rows: Mapping[str, tuple[str, ...]]

    def __post_init__(self) -> None:
        for name, cells in self.rows.items():
            _check_row(name, cells)
        in_order = {name: tuple(self.rows[name]) for name in _ROWS if name in self.rows}
        object.__setattr__(self, "rows", MappingProxyType(in_order))

    @staticmethod
    def parse(text: str) -> "Chart":
        """Read the CSV that `to_csv` writes, also after a spreadsheet has saved it."""
        lines = csv_rows(text, lambda cells: _columns(cells) is not None)
        _, header = next(lines, (0, []))
        columns = _columns(header)
        if columns is None:
            raise ParseError(f"The chart has no header. Start it with the line hand,{','.join(COLUMNS)}.")
        rows: dict[str, tuple[str, ...]] = {}
        for line, cells in lines:
            if _columns(cells) == columns:  # The header again, above another section.
                continue
            name, *codes = (cells[column] if column < len(cells) else "" for column in columns)
            name = _row_name(name)
            try:
                if name in rows:
                    raise ParseError(f"The chart has {name} twice. Keep one.")
                rows[name] = tuple(_SPELLINGS.get(code.lower(), code) for code in codes)
                _check_row(name, rows[name])
            except ParseError as error:
                raise ParseError(f"Line {line}: {error}") from None
        return Chart(rows)

    def to_csv(self) -> str:
        return "".join(f"{name},{','.join(cells)}\n" for name, cells in {"hand": COLUMNS, **self.rows}.items())

    def check(self, rules: Rules) -> None:
        """Refuse a chart that lacks a row which these rules can come to. The pairs may be left out, but only all."""
        for name in row_names(rules, pairs=any(name.startswith("pair") for name in self.rows)):
            if name not in self.rows:
                raise _missing(name)

    def move(self, hand: Hand, upcard: int, legal: Sequence[Move]) -> Move:
        """The chart's choice among the legal moves, against an upcard's value. It never insures."""
        if Move.DECLINE in legal:
            return Move.DECLINE
        name = total_row(hand.total, hand.is_soft)
        if name not in self.rows:
            raise _missing(name)
        column = UPCARDS.index(upcard)
        wanted = CELLS[self.rows[name][column]]
        if Move.SPLIT in legal and (pair := self.rows.get(pair_row(hand.cards[0].value))):
            wanted = CELLS[pair[column]]
        return next((move for move in wanted if move in legal), Move.STAY)

    def __call__(self, view: View, seat: int = 0) -> Move:
        mine = view.seats[seat]
        return self.move(mine.hands[mine.active or 0], view.upcard.value, view.legal_moves[seat])

    def sections(self) -> dict[str, list[tuple[str, tuple[str, ...]]]]:
        """The rows to print under `Hard`, `Soft` and `Pair`, with neighbouring totals that play alike as one."""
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
        """What the codes in this chart mean."""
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


def _columns(cells: list[str]) -> list[int] | None:
    """Where the hand and each upcard stand, if this is the header."""
    names = [cell.upper().removesuffix(".0").replace("10", "T") for cell in cells]
    if not all(names.count(column) == 1 for column in COLUMNS):
        return None
    upcards = [names.index(column) for column in COLUMNS]
    return [names.index("HAND") if "HAND" in names else max(min(upcards) - 1, 0), *upcards]


def _row_name(text: str) -> str:
    kind, _, rest = " ".join(text.lower().split()).partition(" ")
    return f"pair {rest.upper().replace('10', 'T')}" if kind == "pair" else f"{kind} {rest}".strip()


def _check_row(name: str, cells: Sequence[str]) -> None:
    if name not in _ROWS:
        raise ParseError(f"{quote(name)} is not a row of a chart. Write one like hard 16, soft 18 or pair 8.")
    if len(cells) != len(COLUMNS):
        raise ParseError(f"{name} has {len(cells)} moves. Give one for each of the {len(COLUMNS)} upcards.")
    codes = [code for code, moves in CELLS.items() if name.startswith("pair") or Move.SPLIT not in moves]
    for column, code in zip(COLUMNS, cells, strict=True):
        if code not in codes:
            problem = f"cannot be {quote(code)}" if code else "is empty"
            raise ParseError(f"{name} against {column} {problem}. Write {either(codes)}.")


def _missing(name: str) -> ParseError:
    return ParseError(f"The chart has no row for {name}. Add one.")
