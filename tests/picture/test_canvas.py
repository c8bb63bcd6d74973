"""A picture is saved as a PNG with transparent corners."""

from bot.picture.felts import RAIL
from tests.picture.rounds import draw_round, opened, play


def test_a_picture_is_a_png_file():
    picture = draw_round(play("classic", "TS 9H 6D 9C"))
    assert (picture.filename, opened(picture).format) == ("table.png", "PNG")


def test_the_corners_let_the_theme_through():
    picture = draw_round(play("classic", "TS 9H 6D 9C"))
    opacity = opened(picture).convert("RGBA").getchannel("A")
    assert opacity.getpixel((0, 0)) == 0
    assert opacity.crop((RAIL, RAIL, opacity.width - RAIL, opacity.height - RAIL)).getextrema() == (255, 255)
