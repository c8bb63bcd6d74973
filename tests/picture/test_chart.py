"""The strategy chart suits a phone."""

from io import BytesIO

from PIL import Image

from bot.picture.chart import draw_chart
from bot.text.language import ENGLISH
from engine import Rules
from engine.solver import basic_chart


def test_the_chart_fills_a_phone_without_being_shrunk_further():
    chart = Image.open(BytesIO(draw_chart(ENGLISH, basic_chart(Rules.parse("vegas")), "basic for vegas")))
    assert 330 <= chart.height * 250 / chart.width <= 350
