"""This module draws amounts of chips over time, as lines on the table's felt, with bars below if asked."""

from collections.abc import Sequence
from itertools import count, pairwise
from math import ceil, dist, floor
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.picture import Picture
from bot.picture.canvas import Area, Canvas, table
from bot.picture.palette import FELT, GOLD, MINT, PAPER, ROSE, SHADE, Colour, quantise
from bot.picture.sprites import Point, Sprite, fitted_label, label, row
from bot.text import formats
from bot.text.language import Language
from bot.text.messages import Text, layout

_WIDTH, _HEIGHT = 640, 400
_INSIDE = Area(0, 0, _WIDTH, _HEIGHT).inset(32, 26)
_TEXT_SIZE = 28  # A phone shows the picture at less than half its size.
_ROW_HEIGHT = 40
_GAP = 10
_PADDING = 16
"""The plot keeps this many pixels free at its edges, for the ends of lines and the outer labels' height."""
_MOST_STEPS = 4
_OVERSAMPLE = 3
_DASH = 12
_BAR_HEIGHT = 22


class Line(NamedTuple):
    """A line is a named amount of chips, with one value for each of the graph's days."""

    name: Text
    values: Sequence[float]


class Bar(NamedTuple):
    """A bar is a named gain or loss of chips."""

    name: Text
    chips: int


class Bars(NamedTuple):
    """These bars share a heading and a scale."""

    heading: Text
    bars: Sequence[Bar]


class _Pen(NamedTuple):
    colour: Colour
    width: int
    is_dashed: bool = False


_PENS = (_Pen(GOLD, 7), _Pen(PAPER, 5, is_dashed=True))
"""The lines differ in more than colour, for readers who cannot tell colours apart."""


def draw_graph(
    language: Language, days: Sequence[int], lines: Sequence[Line], alt: Text, below: Bars | None = None
) -> Picture:
    """Draw one or two lines over these day numbers, which must rise. The first line is solid, and the second dashed."""
    if not days or not 0 < len(lines) <= len(_PENS) or any(len(line.values) != len(days) for line in lines):
        raise ValueError("Give one or two lines, each with a value for each of one or more days.")
    bars_height = _GAP + _ROW_HEIGHT * (1 + len(below.bars)) if below else 0
    canvas = Canvas(table(_WIDTH, _HEIGHT + bars_height))
    if below:
        _draw_bars(canvas, language, below, _INSIDE.band(_INSIDE.height + _GAP, bars_height - _GAP))
    canvas.centre(_legend(language, lines), _INSIDE.band(0, _ROW_HEIGHT))

    ticks = axis_ticks([value for line in lines for value in line.values])
    tick_labels = [label(language.plain(_tick_text(tick)), _TEXT_SIZE, MINT, FELT) for tick in ticks]
    indent = max(each.width for each in tick_labels)
    plot = Area(
        _INSIDE.left + indent, _INSIDE.top + _ROW_HEIGHT, _INSIDE.width - indent, _INSIDE.height - 2 * _ROW_HEIGHT
    )

    def locate(day: int, value: float) -> Point:
        across = (day - days[0]) / (days[-1] - days[0]) if len(days) > 1 else 1
        down = (ticks[-1] - value) / (ticks[-1] - ticks[0])
        return _PADDING + across * (plot.width - 2 * _PADDING), _PADDING + down * (plot.height - 2 * _PADDING)

    strokes = []
    for tick, tick_label in zip(ticks, tick_labels, strict=True):
        right, y = locate(days[-1], tick)
        strokes.append((_Pen(SHADE if tick else MINT, 2), [(_PADDING, y), (right, y)]))
        canvas.put(tick_label, plot.left - tick_label.width, plot.top + round(y) - tick_label.height // 2)
    strokes += [(pen, list(map(locate, days, line.values))) for pen, line in zip(_PENS, lines, strict=False)]
    canvas.put(_draw_strokes(plot.width, plot.height, strokes), plot.left, plot.top)

    room, bottom = plot.width // 2 - _PADDING - _GAP, plot.top + plot.height
    first, last = (
        fitted_label(language.plain(formats.day(day)), _TEXT_SIZE, room, MINT, FELT) for day in (days[0], days[-1])
    )
    if len(days) > 1:
        canvas.put(first, plot.left + _PADDING, bottom)
    canvas.put(last, plot.left + plot.width - _PADDING - last.width, bottom)
    return Picture(canvas.png(), "graph.png", language.plain(alt))


def axis_ticks(values: Sequence[float]) -> list[int]:
    """Return a few evenly spaced round numbers that span the values and zero, the lowest first."""
    low, high = min(0, *values), max(0, *values)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if ceil(high / step) - floor(low / step) <= _MOST_STEPS)
    lowest = floor(low / step)
    return [step * index for index in range(lowest, max(ceil(high / step), lowest + 1) + 1)]


def _tick_text(chips: int) -> Text:
    return layout("−{}" if chips < 0 else "{}", formats.brief(abs(chips)))


def _draw_bars(canvas: Canvas, language: Language, below: Bars, area: Area) -> None:
    """Draw a row for each bar: its name, the bar itself to the right or left of a common zero, and its amount."""

    def text(words: Text, room: int, colour: Colour) -> Sprite:
        return fitted_label(language.plain(words), _TEXT_SIZE, room, colour, FELT)

    canvas.centre(text(below.heading, area.width, PAPER), area.band(0, _ROW_HEIGHT))
    colours = [GOLD if bar.chips >= 0 else ROSE for bar in below.bars]
    names = [text(bar.name, area.width // 3, MINT) for bar in below.bars]
    amounts = [
        text(formats.signed(bar.chips, is_brief=True), area.width // 3, colour)
        for bar, colour in zip(below.bars, colours, strict=True)
    ]
    indent = max(name.width for name in names) + 2 * _GAP
    room = area.width - indent - max(amount.width for amount in amounts) - 2 * _GAP
    low, high = min(0, *(bar.chips for bar in below.bars)), max(0, *(bar.chips for bar in below.bars))
    scale = room / max(1, high - low)
    for number, (bar, colour, name, amount) in enumerate(zip(below.bars, colours, names, amounts, strict=True), 1):
        band = area.band(number * _ROW_HEIGHT, _ROW_HEIGHT)
        canvas.centre(name, band._replace(width=name.width))
        canvas.centre(amount, band._replace(left=band.left + band.width - amount.width, width=amount.width))
        block = Sprite(quantise(Image.new("RGB", (max(2, round(abs(bar.chips) * scale)), _BAR_HEIGHT), colour)))
        left = band.left + indent + round((min(0, bar.chips) - low) * scale)
        canvas.centre(block, band._replace(left=left, width=block.width))


def _legend(language: Language, lines: Sequence[Line]) -> Sprite:
    sample_width = 5 * _DASH
    room = _INSIDE.width // len(lines) - sample_width - 3 * _GAP
    entries = []
    for pen, line in zip(_PENS, lines, strict=False):
        sample = _draw_strokes(sample_width, 2 * _GAP, [(pen, [(_GAP, _GAP), (sample_width - _GAP, _GAP)])])
        entries.append(
            row([sample, fitted_label(language.plain(line.name), _TEXT_SIZE, room, pen.colour, FELT)], _GAP // 2, FELT)
        )
    return row(entries, 3 * _GAP, FELT)


def _draw_strokes(width: int, height: int, strokes: Sequence[tuple[_Pen, Sequence[Point]]]) -> Sprite:
    """Draw each pen through its points, with a dot on the last. Drawing too large and reducing smooths the edges."""
    image = Image.new("RGB", (width * _OVERSAMPLE, height * _OVERSAMPLE), FELT)
    draw = ImageDraw.Draw(image)
    for pen, points in strokes:
        enlarged = [(x * _OVERSAMPLE, y * _OVERSAMPLE) for x, y in points]
        thickness = pen.width * _OVERSAMPLE
        for piece in _dashes(enlarged, _DASH * _OVERSAMPLE) if pen.is_dashed else [enlarged]:
            draw.line(piece, pen.colour, thickness, "curve")
        if pen in _PENS:
            draw.circle(enlarged[-1], thickness, pen.colour)
    return Sprite(quantise(image.reduce(_OVERSAMPLE)))


def _dashes(points: Sequence[Point], length: float) -> list[list[Point]]:
    """Cut a path into pieces of this length, and return every other one."""
    pieces, left = [[points[0]]], length
    for start, end in pairwise(points):
        at = start
        while (distance := dist(at, end)) > left:
            at = (at[0] + (end[0] - at[0]) * left / distance, at[1] + (end[1] - at[1]) * left / distance)
            pieces[-1].append(at)
            pieces.append([at])
            left = length
        pieces[-1].append(end)
        left -= distance
    return pieces[::2]
