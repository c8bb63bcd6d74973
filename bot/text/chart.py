"""The words around a strategy chart. Its codes, such as H and Dh, are the same in every language."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.text.game import MOVES
from bot.text.language import Language, Say
from bot.text.messages import Text, _, pgettext
from engine.solver.chart import CELLS, COLUMNS, Chart

SECTIONS = {
    "Hard": pgettext("a chart's section, 5 letters at most", "Hard"),
    "Soft": pgettext("a chart's section, 5 letters at most", "Soft"),
    "Pair": pgettext("a chart's section, 5 letters at most", "Pair"),
}


@dataclass(frozen=True, slots=True)
class Grid:
    """A chart as text, for a code block."""

    chart: Chart

    def said(self, language: Language, say: Say) -> str:
        blocks = [
            [_line(language.plain(SECTIONS[kind]), COLUMNS), *(_line(label, codes) for label, codes in rows)]
            for kind, rows in self.chart.sections().items()
        ]
        blocks.append([f"{code:<3}{language.plain(meaning)}" for code, meaning in legend(self.chart).items()])
        return "\n\n".join(map("\n".join, blocks))


def legend(chart: Chart) -> dict[str, Text]:
    return {code: _meaning(code) for code in chart.legend()}


def _line(label: str, codes: Sequence[str]) -> str:
    return f"{label:<6}{''.join(code.ljust(3) for code in codes)}".rstrip()


def _meaning(code: str) -> Text:
    first, *otherwise = (MOVES[move].name for move in CELLS[code])
    return _("{move}, else {other}", move=first, other=otherwise[0]) if otherwise else first
