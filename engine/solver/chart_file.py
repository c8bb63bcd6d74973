"""Read a chart's rows from CSV, ours or a published chart's.

A chart is a grid with a column for each upcard, or a list with a line for each cell. Whatever could change a move is
either used or refused with its place, and so is whatever could be read in two ways.

- Hands, upcards and moves may be spelt in any mixture of the ways in `chart_words`. An ace as upcard may be A, 1 or 11,
  and columns for J, Q and K must agree with the ten's.
- A bare number takes its kind from a heading Hard, Soft or Pair, or from a column that says which. A section Surrender,
  or a row like `Surrender 16`, marks with R where to surrender, and leaves the second choice to the main rows.
- A list has columns named like hand, upcard and move, perhaps with type, or with soft and pair as yes or no.
- Rows at either end may be left out, as `chart_rows.by_total` says.
- Titles, notes and a legend are passed over. Refused are a move outside the rows and the upcards' columns, an order
  such as "Surrender 16 against a ten" or "Always take insurance", a legend that gives a code another meaning, and codes
  that need a legend, such as X, 0 or H*. Advice in longer sentences is not understood, and counts as a note.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine import ParseError, Rules
from engine.solver.chart_rows import COLUMNS, Row, by_total, codes_for, pair_row, total_row
from engine.solver.chart_words import read_hands, read_heading, read_move, read_upcard
from engine.solver.values import NAMES, UPCARDS
from engine.text import DELIMITERS, csv_rows, either, quote

_DELIMITERS = DELIMITERS + " "

_ROLES = {  # A column has the first role that one of its words names.
    "figure": {"ev", "expected", "return", "prob", "probability", "count", "index", "id"},
    "upcard": {"dealer", "dealers", "upcard", "up", "house"},
    "move": {"action", "move", "decision", "play", "strategy", "advice", "recommendation"},
    "kind": {"type", "kind", "category", "section", "table"},
    "soft": {"soft", "ace"},
    "pair": {"pair"},
    "hand": {"hand", "player", "total", "sum", "value", "cards"},
}
_TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0", ""], False)
_WITHOUT_DOUBLING = {"Ph": "H", "Pd": "Dh", "Ps": "S", "Pn": "N"}
"""This says what becomes of a split that is made only if the hands may then double."""
_WITH_SURRENDER = {"H": "Rh", "S": "Rs", "P": "Rp"}
_RARELY_HIT = {
    "D": [total_row(total, True) for total in range(18, 22)],
    "R": [*(total_row(total, False) for total in range(17, 22)), pair_row(8)],
}
"""This says where a bare `D` or `R` does not usually mean "else hit", as it does in the other rows."""

_SURRENDER = re.compile(r"(?:(?:late|early) )?surrender:?", re.IGNORECASE)
_DOUBLE_OR_HIT = re.compile(r"doubl.{0,30}\b(?:or|else|otherwise)\W+hit", re.IGNORECASE)
_SURRENDER_OR_HIT = re.compile(r"surrender.{0,30}\b(?:or|else|otherwise)\W+hit", re.IGNORECASE)
_MOVE_WORD = re.compile(r"hit|stand|stay|stick|doubl|split|surrender", re.IGNORECASE)
_LEGEND_PARTS = re.compile(r"[\0=]|[,;](?= *\w+ *=)|(?<=\b[A-Za-z])(?::| -)|(?<=\b[DRP][a-z])(?::| -)")
"""This finds what parts a code from its meaning: a cell's end (a NUL), or the sign in `H = Hit` or `H: Hit`."""
_FILLER = {"always", "never", "on", "with", "of", "and", "or", "down"}
"""These words tell nothing in a note such as "always double down on 11"."""
_MOST_LABEL_PIECES = 5


@dataclass(frozen=True, slots=True)
class _Header:
    """A header says what each column holds. Columns count from 0."""

    hand: int
    moves: dict[int, int | None]
    """These columns hold moves, each with its upcard, unless the line gives that."""
    upcard: int | None
    kinds: list[int]
    """These columns may say hard, soft or pair."""
    flags: dict[int, str]
    """These columns say whether a hand is `soft`, or a `pair`."""

    @property
    def width(self) -> int:
        """Return how many cells a whole row has."""
        return 1 + max(self.hand, self.upcard or 0, *self.moves, *self.kinds)


class _Cell(NamedTuple):
    """A cell is the text that a file gives for one row and upcard, with its place in the file."""

    row: str
    upcard: int
    text: str
    line: int
    column: int
    section: str | None

    def describe(self, problem: str) -> str:
        return f"Line {self.line}: {self.row} against {NAMES[self.upcard]} {problem}"

    def refusal(self, problem: str, way_out: str) -> ParseError:
        return ParseError(self.describe(f"{problem}, in column {self.column + 1}. {way_out}"))


def read_rows(text: str, rules: Rules | None) -> dict[str, Row]:
    """Return the codes of each row of a chart's text. Only a cell such as `Ph` needs the rules."""
    codes: dict[str, dict[int, str]] = {}
    sources: dict[tuple[str, int], _Cell] = {}
    cells = _settle_surrenders(_settle_doubles(list(_cells(text)), text), text)
    for cell in sorted(cells, key=lambda cell: cell.section == "surrender"):  # Surrenders amend the rest.
        row = codes.setdefault(cell.row, {})
        earlier = sources.setdefault((cell.row, cell.upcard), cell)
        if earlier is cell:
            row[cell.upcard] = _code(cell, rules)
        elif cell.section == "surrender":
            row[cell.upcard] = _with_surrender(cell, row[cell.upcard])
        elif _code(cell, rules) != row[cell.upcard]:
            problem = f"is given twice: {quote(earlier.text)} in line {earlier.line}, column {earlier.column + 1}"
            raise cell.refusal(f"{problem}, and {quote(cell.text)}", "Make them agree, or say which is soft or a pair.")
    if not codes:
        raise ParseError("The chart has no rows below its header. Add them, such as hard 16, soft 18 and pair 8.")
    for name, row in codes.items():
        if missing := [NAMES[upcard] for upcard in UPCARDS if upcard not in row]:
            raise ParseError(f"The chart has no move for {name} against {either(missing)}. Add a line for each.")
    rows = {name: tuple(row[upcard] for upcard in UPCARDS) for name, row in codes.items()}
    rows |= {
        name: _fill_unsplit(rows, value, rules) for value in UPCARDS if "N" in rows.get(name := pair_row(value), ())
    }
    _warn_of_hits(list(sources.values()))
    return rows


def _cells(text: str) -> Iterator[_Cell]:
    """Yield every cell that holds a move. Each line is a header, a row, or a note that decides no move."""
    header, section = None, None
    lines = csv_rows(text, lambda cells: _read_header(cells) is not None, titles=True, delimiters=_DELIMITERS)
    for line, cells in lines:
        if found := _read_header(cells):
            # Beside columns for the other moves, it would hold their expected values.
            if [code for cell in cells[found.hand + 1 :] if (code := read_move(cell))] == ["R"]:
                raise ParseError(f"Line {line}: a column for surrender is not read. Write R as the move instead.")
            header, section = found, _heading(cells) or section
        elif header and _is_row(header, row := _rejoined(header, cells), section):
            section = _row_kind(header, row, line) or section
            yield from _row_cells(header, row, line, section, is_short=len(cells) < header.width and all(cells[:-1]))
        else:
            section = _read_note(cells, line, is_below_header=header is not None) or section
    if header is None:
        raise _why_no_header(text)


def _settle_doubles(cells: list[_Cell], text: str) -> list[_Cell]:
    """Return the cells with `Ds` for a bare `D` on soft 18 or more, unless the chart shows that its `D` hits."""
    if _DOUBLE_OR_HIT.search(text) or any(read_move(cell.text) == "Ds" for cell in cells):
        return cells
    return [
        cell._replace(text="Ds") if cell.row in _RARELY_HIT["D"] and read_move(cell.text) == "D" else cell
        for cell in cells
    ]


def _settle_surrenders(cells: list[_Cell], text: str) -> list[_Cell]:
    """Return the cells with `Rs` for a bare `R` on hard 17 or more, and `Rp` for one on eights that otherwise split.

    A legend which says that a surrender hits instead is taken at its word.
    """
    if _SURRENDER_OR_HIT.search(text):
        return cells
    eights = pair_row(8)
    splits = any(cell.row == eights and read_move(cell.text) == "P" for cell in cells)
    codes = dict.fromkeys(_RARELY_HIT["R"], "Rs") | {eights: "Rp" if splits else "Rh"}
    return [
        cell._replace(text=codes[cell.row])
        if cell.row in codes and cell.section != "surrender" and read_move(cell.text) == "R"
        else cell
        for cell in cells
    ]


def _heading(cells: list[str]) -> str | None:
    """Return the section that these cells name, if any. A single letter names none, since it may be a move."""
    return next((kind for cell in cells if len(cell) > 1 and (kind := read_heading(cell))), None)


def _rejoined(header: _Header, cells: list[str]) -> list[str]:
    """Return a line's cells, with its hand in one piece where the delimiter cut it, as in `A,7` or `hard 16`."""
    hand, spare = header.hand, len(cells) - header.width
    if hand + 1 in header.moves or (hand + 1 == header.upcard and any(cells[header.width :])):
        for end in range(hand + min(spare + 1, _MOST_LABEL_PIECES), hand + 1, -1):  # The longest label first.
            pieces = cells[hand:end]
            label = ("," if all(map(read_upcard, pieces)) else " ").join(pieces)
            is_label = pieces[-1] not in ("", "-") and not any(map(read_move, pieces[1:]))
            if is_label and _read_label(label, None)[0]:
                return [*cells[:hand], label, *cells[end:]]
    cells = cells + [""] * -spare
    if hand and not cells[hand] and hand + 1 in header.moves:  # An empty column parts the hands from the moves.
        cells[hand - 1], cells[hand] = "", cells[hand - 1]
    return cells


def _read_label(label: str, section: str | None) -> tuple[list[str], str | None]:
    """Return the rows that a label names, and their section. `Surrender 16` brings its own."""
    hands, says_surrender = _SURRENDER.subn("", label)
    section = "surrender" if says_surrender else section
    return read_hands(hands, section), section


def _is_row(header: _Header, cells: list[str], section: str | None) -> bool:
    """Say whether a line names a hand, or is mostly moves."""
    moves = sum(read_move(cells[column]) is not None for column in header.moves)
    return moves > len(header.moves) / 2 or bool(_read_label(cells[header.hand], section)[0])


def _read_note(cells: list[str], line: int, *, is_below_header: bool) -> str | None:
    """Return the section that a line other than a row starts, if any. Refuse one that may say how to play."""
    rest = _without_legend(cells, line)
    if len(set(rest)) == len(rest) > 2 and all(map(_MOVE_WORD.match, rest)) and all(map(read_move, rest)):
        return None  # The key to a chart's colours names each move once.
    # Below a header, a mark such as X or 10 may be a move or an upcard, unless it is a word of a sentence.
    marks = [cell for cell in rest if (read_move(cell) or len(cell) <= 2) and not _heading([cell])]
    is_sentence = len(rest) - len(marks) > 2 and not any(len(mark) == 1 and read_move(mark) for mark in marks)
    if is_below_header and marks and not is_sentence:
        raise _unused_error(line, ",".join(rest))
    _check_text(" ".join(rest), line)
    return _heading(rest)


def _check_text(text: str, line: int) -> None:
    """Refuse free text that reads as a row or an order, such as `16;R;R` or `Surrender 16 against a ten`."""
    for part in text.lower().splitlines():
        words = set(re.findall(r"[\w/+-]+", part)) - _FILLER
        moves, hands = set(filter(read_move, words)), {word for word in words if read_hands(word, None)}
        others = {word for word in words - moves - hands if not (read_heading(word) or read_upcard(word))}
        if moves and hands and (not others or others & {"vs", "against"}):
            raise _unused_error(line, part)
        if re.match(r"(?:always )?(?:take insurance|insure)\b", part):
            raise ParseError(f"Line {line}: a chart never insures. Remove {quote(part)}, or give a Python function.")


def _without_legend(cells: list[str], line: int) -> list[str]:
    """Return the cells that are not a legend, such as `H,Hit` or `H = Hit`. Refuse a legend that changes a code."""
    text = re.sub(r"\0(or|else|otherwise)\b\0?", r" \1 ", "\0".join(cells))  # A delimiter may have cut a meaning.
    rest, pieces = [], list(filter(None, map(str.strip, _LEGEND_PARTS.split(text))))
    while pieces:
        piece = pieces.pop(0)
        code = read_move(piece)
        if not (code and pieces and not _MOVE_WORD.search(piece) and _MOVE_WORD.search(pieces[0])):
            rest.append(piece)
        elif (meant := read_move(meaning := pieces.pop(0))) and not f"{code}h".startswith(meant):
            raise ParseError(
                f"Line {line}: the legend has {quote(piece)} for {quote(meaning)}, but here it means something else. "
                f"Write {meant} for that move, in the chart and the legend."
            )
    return rest


def _unused_error(line: int, text: str) -> ParseError:
    return ParseError(
        f"Line {line}: {quote(text)} may say how to play, but is in no row and column of the chart. "
        "Put each move in a row like hard 16 or Surrender 16, under its upcard, or remove it."
    )


def _row_kind(header: _Header, cells: list[str], line: int) -> str | None:
    """Return the kind of hand that a line's other columns name, if any: `hard`, `soft`, `pair` or `surrender`."""
    flags = set()
    for column, flag in header.flags.items():
        if (truth := _TRUTHS.get(cells[column].lower())) is None and not read_heading(cells[column]):
            raise ParseError(f"Line {line}: column {column + 1} cannot be {quote(cells[column])}. Write yes or no.")
        if truth:
            flags.add(flag)
    if flags:
        return "pair" if "pair" in flags else "soft"
    named = (kind for column in header.kinds if (kind := read_heading(cells[column])))
    return next(named, "hard" if header.flags else None)


def _row_cells(header: _Header, cells: list[str], line: int, section: str | None, *, is_short: bool) -> Iterator[_Cell]:
    """Yield a row's moves. A row `is_short` if it ends early and has no empty cell to show where the gaps are."""
    label = cells[header.hand]
    rows, section = _read_label(label, section)
    if not rows:
        under = f" under {section.title()}" if section else ""
        raise ParseError(
            f"Line {line}: {quote(label)} is not a row of a chart{under}, in column {header.hand + 1}. "
            "Write one like hard 16, soft 18 or pair 8."
        )
    if is_short and section == "surrender":
        raise ParseError(f"Line {line}: the row has fewer cells than upcards. Write - where it does not surrender.")
    _check_other_columns(header, cells, line, rows[0].split()[0])
    upcards = set()
    # Several columns may name one upcard, as T and K do. Those with a move come first, and the others may be notes.
    for column in sorted(header.moves, key=lambda column: not read_move(cells[column])):
        text, upcard = (
            cells[column],
            header.moves[column] if header.upcard is None else read_upcard(cells[header.upcard]),
        )
        if upcard is None:
            place = header.upcard or 0
            raise ParseError(
                f"Line {line}: {quote(cells[place])} is not an upcard, in column {place + 1}. Write 2 to 10, or A."
            )
        if upcard not in upcards or read_move(text) or re.fullmatch(r"[A-Za-z/*]{1,3}", text):
            yield from (_Cell(row, upcard, text, line, column, section) for row in rows)
        upcards.add(upcard)


def _check_other_columns(header: _Header, cells: list[str], line: int, kind: str) -> None:
    """Refuse a move that stands beside a row of this kind of hand, in a column that is not read."""
    used = {header.hand, header.upcard, *header.moves, *header.flags}
    used |= {column for column in header.kinds if read_heading(cells[column]) in (kind, "surrender")}
    for note in _without_legend([cell for column, cell in enumerate(cells) if column not in used], line):
        if read_move(note):
            raise _unused_error(line, note)
        _check_text(note.partition("\n")[2], line)  # A stray quote makes one cell of the rows below it.


def _code(cell: _Cell, rules: Rules | None) -> str:
    """Return a cell's code, or `N` for a pair that plays by its total."""
    code = read_move(cell.text)
    if cell.row.startswith("pair"):
        if code in _WITHOUT_DOUBLING:
            if rules is None:
                raise cell.refusal("depends on double_after_split", "Give Chart.parse the rules too.")
            return "P" if rules.double_after_split else _WITHOUT_DOUBLING[code]
        if code == "N":
            return code
    if code in _RARELY_HIT:
        return f"{code}h"
    if code is None or code not in codes_for(cell.row):
        problem = f"cannot be {quote(cell.text)}" if cell.text else "is empty"
        raise cell.refusal(problem, f"Write {either(codes_for(cell.row))}.")
    return code


def _with_surrender(cell: _Cell, code: str) -> str:
    """Return `code` as amended by a cell of surrenders, which says only where to and not what to do otherwise."""
    if cell.text in ("", "-") or read_move(cell.text) == "N":
        return code
    if read_move(cell.text) != "R" and not _TRUTHS.get(cell.text.lower()):
        raise cell.refusal(f"cannot be {quote(cell.text)} under Surrender", "Write R, or nothing.")
    if code not in _WITH_SURRENDER and not code.startswith("R"):
        raise cell.refusal(f"cannot both surrender and be {code}", "Keep one.")
    return _WITH_SURRENDER.get(code, code)


def _fill_unsplit(rows: dict[str, Row], value: int, rules: Rules | None) -> Row:
    """Return a pair's row, with its total's move in place of each `N`."""
    is_soft = value == 1 and (rules is None or rules.soft_aces)
    total, name = 12 if is_soft else 2 * value, pair_row(value)
    if (others := by_total(rows, is_soft).get(total)) is None:
        raise ParseError(f"The chart has no row for {total_row(total, is_soft)}, by which {name} plays. Add one.")
    return tuple(other if code == "N" else code for code, other in zip(rows[name], others, strict=True))


def _warn_of_hits(cells: list[_Cell]) -> None:
    """Warn of a bare `D` or `R` that hits, by the chart's own legend or codes, where most players would not."""
    for code, rows in _RARELY_HIT.items():
        if cell := next((cell for cell in cells if cell.row in rows and read_move(cell.text) == code), None):
            problem = f"is {quote(cell.text)}, so it hits where that is not allowed. Write {code}s to stay instead."
            warnings.warn(cell.describe(problem), stacklevel=4)


def _read_header(cells: list[str]) -> _Header | None:
    """Return what a line says of the columns, or None if it is no header."""
    return _grid_header(cells) or _list_header(cells)


def _why_no_header(text: str) -> ParseError:
    """Return the error for a text without a header, naming the line that comes nearest to being one."""
    for line, cells in csv_rows(text, _has_most_upcards, delimiters=_DELIMITERS):
        found = list(_upcard_columns(cells).values())
        if missing := [NAMES[upcard] for upcard in UPCARDS if upcard not in found]:
            problem = f"has no column for the upcard {either(missing)}"
        elif "0" in cells:
            problem = "numbers its columns from 0, which does not say where the ace is"
        else:
            problem = "has an upcard twice. Put tables below one another"
        return ParseError(f"Line {line}: the header {problem}. Write it as hand,{','.join(COLUMNS)}.")
    way_out = f"Start the chart with hand,{','.join(COLUMNS)}, or with hand,upcard,move for a line a cell."
    for line, cells in csv_rows(text, lambda cells: len(cells) > 2 and any(map(_column_role, cells))):
        for role in ("hand", "upcard", "move"):
            if len(named := [quote(cell) for cell in cells if _column_role(cell) == role]) > 1:
                return ParseError(f"Line {line}: the {role} could be in {either(named[:5])}. Keep one such column.")
        return ParseError(f"Line {line}: the columns {quote(', '.join(cells))} are not those of a chart. {way_out}")
    for line, cells in csv_rows(text, any):
        return ParseError(f"Line {line}: {quote(','.join(cells))} does not name the upcards. {way_out}")
    return ParseError(f"The chart is empty. {way_out}")


def _has_most_upcards(cells: list[str]) -> bool:
    return len(set(_upcard_columns(cells).values())) > len(UPCARDS) / 2


def _upcard_columns(cells: list[str]) -> dict[int, int]:
    """Return the upcard that each column names. Beside a column for A, one headed 1 or 11 names none."""
    others = ("1", "11") if "A" in map(str.upper, cells) else ()
    return {column: card for column, cell in enumerate(cells) if cell not in others and (card := read_upcard(cell))}


def _grid_header(cells: list[str]) -> _Header | None:
    upcards = _upcard_columns(cells)
    found = list(upcards.values())
    is_numbered = "0" in cells and "A" not in map(str.upper, cells)
    if is_numbered or set(found) != set(UPCARDS) or all(found.count(value) > 1 for value in UPCARDS):
        return None
    names, first = [cell.lower() for cell in cells], min(upcards)
    if "hand" not in names and first == 0:  # No cell stands above the hands.
        return _grid_header(["hand", *cells])
    hand = names.index("hand") if "hand" in names else first - 1
    before = [column for column in range(first) if column != hand]
    return _Header(hand, dict(upcards), None, before, _flag_columns(cells, before))


def _list_header(cells: list[str]) -> _Header | None:
    roles = list(map(_column_role, cells))
    if any(roles.count(role) != 1 for role in ("hand", "upcard", "move")):
        return None
    kinds = [column for column, role in enumerate(roles) if role in ("kind", "soft", "pair", None)]
    return _Header(
        roles.index("hand"), {roles.index("move"): None}, roles.index("upcard"), kinds, _flag_columns(cells, kinds)
    )


def _flag_columns(cells: list[str], columns: list[int]) -> dict[int, str]:
    """Return those of the columns that say yes or no to `soft` or `pair`."""
    return {column: role for column in columns if (role := _column_role(cells[column])) in ("soft", "pair")}


def _column_role(cell: str) -> str | None:
    """Return what a heading's words say that its column holds, as a key of `_ROLES`."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", cell)}
    return next((role for role, names in _ROLES.items() if words & names), None)
