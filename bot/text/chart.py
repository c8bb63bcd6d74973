"""The words around a strategy chart. Its codes, such as H and Dh, are the same in every language."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.text.game import MOVES
from bot.text.language import Language, Say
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
    """A chart as text, for a code block. With a letter to a cell it is 25 wide, which a phone does not wrap."""

    chart: Chart

    def said(self, language: Language, say: Say) -> str:
        blocks = [
            [_line(language.plain(SECTIONS[kind]), COLUMNS), *(_line(label, codes) for label, codes in rows)]
            for kind, rows in self.chart.sections().items()
        ]
        return "\n".join(line for block in blocks for line in block)


def legend(chart: Chart) -> dict[str, Text]:
    return {code: _meaning(code) for code in chart.legend()}


def caveat(rules: Rules) -> Message | None:
    """What a chart by totals cannot show. Short enough for one line of its picture."""
    return _("Totals only: for a charlie, how many cards you hold matters too.") if rules.charlie else None


def letter(code: str) -> str:
    return _LETTERS.get(code, code)


def _line(label: str, codes: Sequence[str]) -> str:
    return f"{label:<5} {' '.join(map(letter, codes))}"


def _meaning(code: str) -> Text:
    first, *otherwise = (MOVES[move].name for move in CELLS[code])
    return _("{move}, else {other}", move=first, other=otherwise[0]) if otherwise else first
