"""The strategy chart as far as a member has mastered it. Each stage has a sign of its own, and colour only helps."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby

from bot.picture import Picture
from bot.picture.chart import COLOURS, Sections, Square, draw_grid
from bot.text import game
from bot.text.language import Language
from bot.text.messages import Text, _, joined, sentences


class Stage(Enum):
    UNTRIED = auto()
    MISSED = auto()
    LEARNING = auto()
    MASTERED = auto()


_SQUARES = {
    Stage.LEARNING: Square("+", "#0b62a8", "#ffffff"),
    Stage.MISSED: Square("!", "#ffffff", "#b23a48"),
    Stage.UNTRIED: Square("·", "#8a939b", "#ffffff"),
}
_ALT_LIMIT = 1024


def draw_mastery(language: Language, cells: Sequence[tuple[str, str, Stage]], title: Text) -> Picture:
    """From each cell's row, code and stage, in the chart's order. A mastered cell shows its move."""
    sections: Sections = {}
    for row, run in groupby(cells, lambda cell: cell[0]):
        kind, label = row.split()
        squares = [_SQUARES.get(stage) or Square(code, *COLOURS[code[0]]) for _row, code, stage in run]
        sections.setdefault(kind.title(), []).append((f"{label},{label}" if kind == "pair" else label, squares))
    key: dict[Square, Text] = {
        Square("S", *COLOURS["S"]): _("mastered"),
        _SQUARES[Stage.LEARNING]: _("on the way"),
        _SQUARES[Stage.MISSED]: _("missed"),
        _SQUARES[Stage.UNTRIED]: _("untried"),
    }
    picture = draw_grid(language, language.plain(title), sections, key)
    return Picture(picture, "mastery.png", language.plain(_alt(cells))[:_ALT_LIMIT])


def _alt(cells: Sequence[tuple[str, str, Stage]]) -> Text:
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
