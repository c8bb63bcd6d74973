"""Read an analyst's files, and write and read a table of index plays."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeGuard, TypeVar

from engine import Move, ParseError
from engine.integers import parse_whole
from engine.lab.counts import INSURANCE, IndexPlay
from engine.solver.chart_rows import CELLS
from engine.solver.chart_words import read_hands, read_move, read_upcard
from engine.solver.values import NAMES
from engine.text import csv_rows, encoding_of, quote

FilePath = str | os.PathLike[str]
_Parsed = TypeVar("_Parsed")

_LARGEST_FILE = 2**20
_COLUMNS = ("hand", "upcard", "move", "index", "below")
_LETTERS = {code[0]: moves[0] for code, moves in CELLS.items()}
_LARGEST_INDEX = 9999


def is_path(value: object) -> TypeGuard[FilePath]:
    """Say whether a value names a file: a `Path`, or text with a dot or a slash that is not a number."""
    if isinstance(value, str):
        return any(mark in value for mark in "./\\") and not re.fullmatch(r"[-+0-9. ]+", value)
    return isinstance(value, os.PathLike)


def parse_file(path: FilePath, parse: Callable[[str], _Parsed]) -> _Parsed:
    """Return what `parse` makes of a file's text, however it was saved. A refusal names the file."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise ParseError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > _LARGEST_FILE:
        raise ParseError(f"{path} is over the limit of 1 MB. Check that it is the right file.")
    if (encoding := encoding_of(data)) is None or "\0" in (text := data.decode(encoding)):
        raise ParseError(f"{path} is not text. Save it as CSV.")
    try:
        return parse(text)
    except ParseError as error:
        raise ParseError(f"{path}: {error}") from None


def plays_csv(plays: Iterable[IndexPlay]) -> str:
    """Return index plays as the CSV that `parse_plays` reads."""
    text = io.StringIO()
    rows = [(play.hand, play.upcard, play.move, play.index, play.below, f"{play.worth:.7f}") for play in plays]
    csv.writer(text, lineterminator="\n").writerows([(*_COLUMNS, "worth"), *rows])
    return text.getvalue()


def parse_plays(text: str) -> tuple[IndexPlay, ...]:
    """Read index plays from CSV. Columns of other names, such as `worth`, are passed over."""
    lines = csv_rows(text, lambda cells: set(_COLUMNS) <= set(map(str.lower, cells)))
    if (first := next(lines, None)) is None:
        raise ParseError(
            f"No line names the columns {', '.join(_COLUMNS)}. Start from the file that study counting --csv writes."
        )
    header = [cell.lower() for cell in first[1]]
    if twice := [name for name in _COLUMNS if header.count(name) > 1]:
        raise ParseError(f"Line {first[0]}: two columns are called {twice[0]}. Rename one.")
    return _read_rows({f"Line {line}": dict(zip(header, cells, strict=False)) for line, cells in lines})


def read_plays(rows: Iterable[object]) -> tuple[IndexPlay, ...]:
    """Check index plays from Python, each an `IndexPlay` or a dict of its fields."""
    return _read_rows({f"Index play {number}": row for number, row in enumerate(rows, 1)})


def _read_rows(rows: Mapping[str, object]) -> tuple[IndexPlay, ...]:
    """Return the plays of rows that are given by their places. Refuse two for one choice."""
    plays, places = [], dict[object, str]()
    for place, row in rows.items():
        try:
            found = _read_row(row.to_dict() if isinstance(row, IndexPlay) else row)
        except ParseError as error:
            raise ParseError(f"{place}: {error}") from None
        for play in found:
            earlier = places.setdefault((play.hand, play.upcard, frozenset((play.move, play.below))), place)
            if earlier != place:
                raise ParseError(
                    f"{place}: {earlier.lower()} already chooses between {play.move} and {play.below} for {play.hand} "
                    f"against {play.upcard}. Keep one."
                )
        plays += found
    return tuple(plays)


def _read_row(row: object) -> list[IndexPlay]:
    """Return a row's play, or several if its hand is a range such as `13-16`."""
    if not isinstance(row, Mapping):
        raise ParseError(f"{quote(row)} is not a play. Give an IndexPlay, or a dict of {', '.join(_COLUMNS)}.")
    hand, upcard, move, index, below = (str(row.get(name, "")).strip() for name in _COLUMNS)
    hands = [INSURANCE] if hand.lower() == INSURANCE else read_hands(hand, None)
    if not hands:
        raise ParseError(f"{quote(hand)} is not a hand. Write one like hard 16, soft 18, pair 8 or insurance.")
    if (value := read_upcard(upcard)) is None:
        raise ParseError(f"{quote(upcard)} is not an upcard. Write 2 to 10, or A.")
    level = parse_whole(re.sub(r"[.,]0{1,2}$", "", index.replace("\N{MINUS SIGN}", "-")))
    if level is None or abs(level) > _LARGEST_INDEX:
        raise ParseError(f"The index cannot be {quote(index)}. Write a whole count, like -1 or 3, or delete the row.")
    above, under = (_LETTERS.get(read_move(text) or "") or Move.parse(text) for text in (move, below))
    _check_moves(hands[0], value, above, under)
    return [IndexPlay(name, NAMES[value], above, level, under) for name in hands]


def _check_moves(hand: str, upcard: int, above: Move, under: Move) -> None:
    """Refuse a choice that the hand never has."""
    if hand == INSURANCE or {above, under} & {Move.INSURE, Move.DECLINE}:
        if (hand, upcard, above, under) != (INSURANCE, 1, Move.INSURE, Move.DECLINE):
            raise ParseError("Insurance has a row of its own. Write it like insurance,A,insure,3,decline.")
    elif above is under:
        raise ParseError(f"move and below are both {above}. Put the move for lower counts in below.")
    elif Move.SPLIT in (above, under) and not hand.startswith("pair"):
        raise ParseError(f"{hand} cannot split. Write a pair, like pair 8.")
