"""These tests cover the graph of chips over time."""

from io import BytesIO
from random import Random

import pytest
from PIL import Image

from bot.picture.graph import Line, axis_ticks, draw_graph
from bot.picture.palette import GOLD, PAPER
from bot.text.language import ENGLISH

DAY = 739_000


def height_of(picture, colour, left, right):
    """Return how far down the colour lies on average, in a strip of the plot."""
    image = Image.open(BytesIO(picture.data)).convert("RGBA")
    rows = [y for x in range(left, right) for y in range(70, 330) if image.getpixel((x, y))[:3] == colour]
    return sum(rows) / len(rows)


def test_each_line_goes_where_its_values_do():
    picture = draw_graph(ENGLISH, [DAY, DAY + 9], [Line("Up", [0, 100]), Line("Down", [0, -100])], "Two lines.")
    assert height_of(picture, GOLD, 540, 580) < height_of(picture, GOLD, 200, 240) < 200
    assert height_of(picture, PAPER, 540, 580) > height_of(picture, PAPER, 200, 240) > 200
    assert picture.alt == "Two lines."


@pytest.mark.parametrize("values", [[0], [0, 0], [0, -0.3], [-(10**15), 10**15], [5, -5] * 365])
def test_any_values_make_a_small_picture(values):
    days = range(DAY, DAY + len(values))
    assert len(draw_graph(ENGLISH, days, [Line("A", values), Line("B", values)], "").data) < 60_000


def test_a_line_needs_a_value_for_each_day():
    with pytest.raises(ValueError, match="a value for each"):
        draw_graph(ENGLISH, [DAY, DAY + 1], [Line("Short", [1])], "")


def test_the_axis_has_a_few_ticks_that_span_the_values_and_zero():
    chance = Random(1)
    for _ in range(300):
        values = [chance.uniform(-1, 1) * 10 ** chance.randrange(16) for _ in range(chance.randint(1, 3))]
        ticks = axis_ticks(values)
        assert 0 in ticks
        assert 2 <= len(ticks) <= 5
        assert ticks[0] <= min(values) <= max(values) <= ticks[-1]
