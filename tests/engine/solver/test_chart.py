import io
import pickle
import random

import pytest
from PIL import Image, ImageColor

from bot.picture.chart import COLOURS, draw_chart
from bot.text.language import ENGLISH
from engine import Rules
from engine.solver import basic_chart
from tests.engine.examples import random_chart, view_of

VEGAS = Rules.parse("vegas")


@pytest.mark.parametrize(
    ("rules", "cards", "moves", "move"),
    [
        ("vegas", "AS 9H 7D 4C", "", "double"),
        ("vegas", "AS 9H 2D 4C 5S", "hit", "stay"),
        ("vegas", "TS 9H 6D 9C", "", "surrender"),
        ("vegas,surrender=no", "TS 9H 6D 9C", "", "hit"),
        ("vegas", "8S 9H 8D 7C", "", "split"),
        ("vegas,max_hands=2", "8S 9H 8D 7C 8H", "split", "hit"),
        ("vegas", "8S 9H 8D 7C TH 3H", "split stay", "double"),
        ("vegas", "TS 9H TD AC", "", "decline"),
    ],
)
def test_a_chart_plays_the_first_legal_move_of_its_cell(rules, cards, moves, move):
    assert basic_chart(VEGAS)(view_of(rules, cards, moves)) == move


@pytest.mark.parametrize("soft_aces", ["yes", "no"])
def test_even_a_chart_with_no_two_rows_alike_fits_a_message_on_a_phone(soft_aces):
    text = str(random_chart(Rules.parse(f"vegas,soft_aces={soft_aces}"), random.Random(0)))
    assert len(text) < 1900
    assert max(map(len, text.splitlines())) <= 40


def test_a_chart_is_a_value():
    chart = basic_chart(VEGAS)
    assert len({chart, pickle.loads(pickle.dumps(chart))}) == 1


def test_the_picture_colours_every_cell_by_its_move():
    chart = basic_chart(VEGAS)
    image = Image.open(io.BytesIO(draw_chart(ENGLISH, chart, VEGAS.full_text + " 名\n")))
    letters = {ImageColor.getrgb(paper): letter for letter, (_, paper) in COLOURS.items()}
    rows = [cells for section in chart.sections().values() for _, cells in section]
    left_edges = range(image.width - 24 - 620 + 4, image.width - 24, 62)
    lines = ([letters.get(image.getpixel((x, y))) for x in left_edges] for y in range(image.height))
    drawn = {tuple(line) for line in lines if all(line)}
    assert drawn == {tuple(code[0] for code in cells) for cells in rows}
