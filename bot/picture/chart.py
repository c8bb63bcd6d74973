"""This module draws a strategy chart, and the version of it that shows how much a member has mastered.

Both have the shape that a phone shows largest: about five wide to seven tall.
"""

import io
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.picture import Picture
from bot.picture.lettering import font
from bot.text import game
from bot.text.chart import SECTIONS, legend
from bot.text.language import Language
from bot.text.messages import Text, _, joined, sentences
from engine.solver.chart import COLUMNS, Chart

_DARK, _WHITE = "#1b1f24", "#ffffff"
COLOURS = {
    "H": (_DARK, "#eef1f4"),
    "S": (_DARK, "#f5c542"),
    "D": (_WHITE, "#0b62a8"),
    "P": (_DARK, "#8fd0f5"),
    "R": (_WHITE, "#30343a"),
}
"""A cell's first letter picks its ink and paper. For colour-blind readers, no two differ only as red from green."""

_MARGIN, _LABEL_WIDTH, _CELL_WIDTH, _ROW_HEIGHT, _GAP, _LEADING = 24, 104, 62, 31, 8, 3
_WIDTH = 2 * _MARGIN + _LABEL_WIDTH + len(COLUMNS) * _CELL_WIDTH
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
# Height is what a phone runs out of, so the letters fill their rows.
_LARGE, _SMALL, _SMALLEST = 31, 25, 12


class Square(NamedTuple):
    """A square is how one cell of the chart looks: its text, in `ink` on `paper`."""

    text: str
    ink: str
    paper: str


Sections = dict[str, list[tuple[str, list[Square]]]]
"""This maps `Hard`, `Soft` and `Pair` to their rows, each a label and its squares."""


class Stage(Enum):
    """A stage says how well a member knows one cell of the chart."""

    UNTRIED = auto()
    MISSED = auto()
    LEARNING = auto()
    MASTERED = auto()


# Each stage has a sign of its own, so colour only helps.
_STAGE_SQUARES = {
    Stage.LEARNING: Square("+", "#0b62a8", "#ffffff"),
    Stage.MISSED: Square("!", "#ffffff", "#b23a48"),
    Stage.UNTRIED: Square("·", "#8a939b", "#ffffff"),
}
_LONGEST_ALT = 1024


def draw_chart(language: Language, chart: Chart, title: str, note: Text | None = None) -> bytes:
    """Return a PNG of the chart under its title and note, with a legend."""
    squares = {code: Square(code, *COLOURS[code[0]]) for code in chart.legend()}
    sections = {
        kind: [(label, [squares[code] for code in codes]) for label, codes in rows]
        for kind, rows in chart.sections().items()
    }
    key = {squares[code]: meaning for code, meaning in legend(chart).items()}
    return _draw_grid(language, title.replace(",", ", ").replace(",  ", ", "), sections, key, note)


def draw_mastery(language: Language, cells: Sequence[tuple[str, str, Stage]], title: Text) -> Picture:
    """Draw a member's progress from each cell's row, move code and stage, given in the chart's order.

    A mastered cell shows its move, and any other the sign of its stage.
    """
    sections: Sections = {}
    for row, run in groupby(cells, lambda cell: cell[0]):
        kind, label = row.split()
        squares = [_STAGE_SQUARES.get(stage) or Square(code, *COLOURS[code[0]]) for _row, code, stage in run]
        sections.setdefault(kind.title(), []).append((f"{label},{label}" if kind == "pair" else label, squares))
    key: dict[Square, Text] = {
        Square("S", *COLOURS["S"]): _("mastered"),
        _STAGE_SQUARES[Stage.LEARNING]: _("on the way"),
        _STAGE_SQUARES[Stage.MISSED]: _("missed"),
        _STAGE_SQUARES[Stage.UNTRIED]: _("untried"),
    }
    picture = _draw_grid(language, language.plain(title), sections, key)
    return Picture(picture, "mastery.png", language.plain(_mastery_alt(cells))[:_LONGEST_ALT])


def _mastery_alt(cells: Sequence[tuple[str, str, Stage]]) -> Text:
    stages = Counter(stage for _row, _code, stage in cells)
    rows = Counter(row for row, _code, stage in cells if stage is Stage.MASTERED)
    summary = _(
        "Your strategy chart. Mastered: {mastered}. On the way: {learning}. Missed: {missed}. Not asked: {untried}.",
        mastered=stages[Stage.MASTERED],
        learning=stages[Stage.LEARNING],
        missed=stages[Stage.MISSED],
        untried=stages[Stage.UNTRIED],
    )
    by_row = joined(", ", (_("{cells} for {hand}", cells=n, hand=game.chart_row(row)) for row, n in rows.items()))
    return sentences(summary, _("Mastered by row: {rows}.", rows=by_row) if rows else None)


def _draw_grid(
    language: Language, title: str, sections: Sections, key: Mapping[Square, Text], note: Text | None = None
) -> bytes:
    """Return a PNG of the title, the note, the sections, and a legend made from `key`."""
    notes = [_("Your hand down the side, the dealer's card across."), *([note] if note else [])]
    heading = textwrap.wrap(title, 56, max_lines=6, placeholder="…")
    meanings = _wrap_legend({square: language.plain(meaning) for square, meaning in key.items()})
    lines = len(heading) + len(notes) + sum(len(rows) + 1 for rows in sections.values()) + len(meanings)
    height = lines * _ROW_HEIGHT + (len(sections) + 3) * _GAP + len(meanings) * _LEADING
    image = Image.new("RGB", (_WIDTH, height), _WHITE)
    draw = ImageDraw.Draw(image)

    def write(x: int, y: int, text: str, size: int, room: int, ink: str = _DARK) -> None:
        while font(size).getlength(text) > room and size > _SMALLEST:
            size -= 1
        draw.text((x, y + _ROW_HEIGHT - 5), text, ink, font(size), "ls")

    def cell(x: int, y: int, text: str, ink: str, paper: str) -> None:
        draw.rectangle((x + 1, y, x + _CELL_WIDTH - 2, y + _ROW_HEIGHT - 2), paper)
        draw.text((x + _CELL_WIDTH // 2, y + _ROW_HEIGHT - 5), text, ink, font(_LARGE), "ms")

    y, left = _GAP, _MARGIN + _LABEL_WIDTH
    for line in heading:
        write(_MARGIN, y, line, _LARGE, _TEXT_WIDTH)
        y += _ROW_HEIGHT
    for each in notes:
        write(_MARGIN, y, language.plain(each), _SMALL, _TEXT_WIDTH, "#555b63")
        y += _ROW_HEIGHT
    y += _GAP
    for kind, rows in sections.items():
        write(_MARGIN, y, language.plain(SECTIONS[kind]), _LARGE, _LABEL_WIDTH, COLOURS["D"][1])
        for column, name in enumerate(COLUMNS):
            cell(left + column * _CELL_WIDTH, y, name.replace("T", "10"), COLOURS["D"][1], _WHITE)
        for label, squares in rows:
            y += _ROW_HEIGHT
            write(_MARGIN, y, label.replace("T", "10"), _LARGE, _LABEL_WIDTH)
            for column, square in enumerate(squares):
                cell(left + column * _CELL_WIDTH, y, *square)
        y += _ROW_HEIGHT + _GAP
    for entries in meanings:
        for x, square, meaning in entries:
            cell(_MARGIN + x, y, *square)
            write(_MARGIN + x + _CELL_WIDTH + _GAP, y, meaning, _SMALL, _TEXT_WIDTH - x - _CELL_WIDTH - _GAP)
        y += _ROW_HEIGHT + _LEADING

    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _wrap_legend(meanings: Mapping[Square, str]) -> list[list[tuple[int, Square, str]]]:
    """Break the legend into lines, and give each entry its distance from the left. Single moves come first."""
    lines: list[list[tuple[int, Square, str]]] = []
    x = _TEXT_WIDTH
    for square in sorted(meanings, key=lambda square: len(square.text)):
        width = _CELL_WIDTH + _GAP + round(font(_SMALL).getlength(meanings[square]))
        if x + width > _TEXT_WIDTH:
            lines.append([])
            x = 0
        lines[-1].append((x, square, meanings[square]))
        x += width + 2 * _GAP
    return lines
