"""This module puts a strategy chart into words. Its codes, such as H and Dh, are the same in every language."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.text.game import MOVES
from bot.text.language import Language, RenderPart
from bot.text.messages import Message, Text, _, pgettext
from engine import Rules
from engine.solver.chart import CELLS, COLUMNS, Chart

SECTIONS = {
    "Hard": pgettext("a chart's section, 5 letters at most", "Hard"),
    "Soft": pgettext("a chart's section, 5 letters at most", "Soft"),
    "Pair": pgettext("a chart's section, 5 letters at most", "Pair"),
}

_LETTERS = {"Dh": "D", "Ds": "d", "Rh": "R", "Rs": "r", "Rp": "p"}


@dataclass(frozen=True, slots=True)
class Grid:
    """A grid shows a chart as text, for a code block. It is 25 characters wide, which a phone does not wrap."""

    chart: Chart

    def render(self, language: Language, render_part: RenderPart) -> str:
        blocks = [
            [_line(language.plain(SECTIONS[kind]), COLUMNS), *(_line(label, codes) for label, codes in rows)]
            for kind, rows in self.chart.sections().items()
        ]
        return "\n".join(line for block in blocks for line in block)


def legend(chart: Chart) -> dict[str, Text]:
    """Return the meaning of each code that the chart uses."""
    return {code: _meaning(code) for code in chart.legend()}


def caveat(rules: Rules) -> Message | None:
    """Return a warning if these rules need more than a chart by totals can show. It fits one line of the picture."""
    return _("Totals only: for a charlie, how many cards you hold matters too.") if rules.charlie else None


def letter(code: str) -> str:
    """Return the single letter that stands for a code in the text grid."""
    return _LETTERS.get(code, code)


def _line(label: str, codes: Sequence[str]) -> str:
    return f"{label:<5} {' '.join(map(letter, codes))}"


def _meaning(code: str) -> Text:
    first, *otherwise = (MOVES[move].name for move in CELLS[code])
    return _("{move}, else {other}", move=first, other=otherwise[0]) if otherwise else first
