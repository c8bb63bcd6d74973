"""A strategy chart as a picture, narrow enough for a phone."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont

from bot.text.chart import SECTIONS, legend
from bot.text.language import Language
from bot.text.messages import _
from engine.solver.chart import COLUMNS, Chart

_DARK, _WHITE = "#1b1f24", "#ffffff"
COLOURS = {
    "H": (_DARK, "#eef1f4"),
    "S": (_DARK, "#f5c542"),
    "D": (_WHITE, "#0b62a8"),
    "P": (_DARK, "#8fd0f5"),
    "R": (_WHITE, "#30343a"),
}
"""Ink and paper by a code's first letter. They differ in lightness or as blue from yellow, never as red from green."""

_MARGIN, _LABEL, _CELL, _ROW, _GAP = 24, 104, 62, 42, 18
_WIDTH = 2 * _MARGIN + _LABEL + len(COLUMNS) * _CELL


def draw_chart(language: Language, chart: Chart, title: str) -> bytes:
    """A PNG of the chart under its title, with a legend."""
    large, normal, small = (ImageFont.load_default(size) for size in (32, 27, 22))
    heading = textwrap.wrap(title.replace(",", ", ").replace(",  ", ", "), 40, max_lines=8, placeholder="...")
    sections, meanings = chart.sections(), legend(chart)
    lines = len(heading) + 1 + sum(len(rows) + 1 for rows in sections.values()) + (len(meanings) + 1) // 2
    image = Image.new("RGB", (_WIDTH, 2 * _MARGIN + lines * _ROW + len(sections) * _GAP), _WHITE)
    draw = ImageDraw.Draw(image)

    def cell(x: int, y: int, code: str) -> None:
        ink, paper = COLOURS[code[0]]
        draw.rounded_rectangle((x + 1, y + 1, x + _CELL - 2, y + _ROW - 2), 5, paper)
        draw.text((x + _CELL / 2, y + _ROW / 2), code, ink, normal, "mm")

    y, left = _MARGIN, _MARGIN + _LABEL
    for line in heading:
        draw.text((_MARGIN, y + _ROW / 2), line, _DARK, large, "lm")
        y += _ROW
    key = language.plain(_("Your hand down the side, the dealer's card across."))
    draw.text((_MARGIN, y + _ROW / 2), key, "#555b63", small, "lm")
    y += _ROW
    for kind, rows in sections.items():
        draw.text((_MARGIN, y + _ROW / 2), language.plain(SECTIONS[kind]), _DARK, normal, "lm", stroke_width=0.6)
        for column, name in enumerate(COLUMNS):
            middle = (left + (column + 0.5) * _CELL, y + _ROW / 2)
            draw.text(middle, name.replace("T", "10"), _DARK, normal, "mm", stroke_width=0.6)
        for label, codes in rows:
            y += _ROW
            draw.text((_MARGIN, y + _ROW / 2), label.replace("T", "10"), _DARK, normal, "lm")
            for column, code in enumerate(codes):
                cell(left + column * _CELL, y, code)
        y += _ROW + _GAP
    for index, (code, meaning) in enumerate(meanings.items()):
        x, top = _MARGIN + index % 2 * (_WIDTH // 2 - _MARGIN), y + index // 2 * _ROW
        cell(x, top, code)
        draw.text((x + _CELL + 12, top + _ROW / 2), language.plain(meaning), _DARK, small, "lm")

    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
