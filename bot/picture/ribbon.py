"""The curved band of lettering that is printed across a blackjack table."""

from functools import lru_cache
from math import atan, degrees

from PIL import Image

from bot.picture.canvas import RAIL
from bot.picture.lettering import letters, measure
from bot.picture.palette import FELT, GOLD, SHADE, quantise
from bot.picture.sketch import Sketch
from bot.picture.sprites import Sprite

RIBBON_HEIGHT = 70

_SAG = 22
_THICKNESS = RIBBON_HEIGHT - _SAG
_TEXT_SIZE = 96
_TEXT_ZOOM = 0.25
_SPACING = 3


@lru_cache(maxsize=16)
def ribbon(text: str, table_width: int) -> Sprite:
    width = table_width - 2 * RAIL
    sketch, half = Sketch((width, RIBBON_HEIGHT), width, FELT), width / 2
    for inset, colour in ((0, GOLD), (1.5, SHADE)):
        top, bottom = inset, _THICKNESS - inset
        # Control points a third of the way apart make each edge a parabola, which the letters then follow.
        upper = f"M 0,{top + _SAG} C {half / 3},{top + _SAG} {half * 2 / 3},{top + _SAG * 2 / 3} {half},{top}"
        lower = f"C {half * 2 / 3},{bottom + _SAG * 2 / 3} {half / 3},{bottom + _SAG} 0,{bottom + _SAG}"
        sketch.shape(f"{upper} L {half},{bottom} {lower}", colour, (half, 0), mirror=True)
    advances = [measure(character, _TEXT_SIZE) * _TEXT_ZOOM + _SPACING for character in text]
    for index, character in enumerate(text):
        across = sum(advances[:index]) + (advances[index] - sum(advances)) / 2
        x, y = half + across, _THICKNESS / 2 + _SAG * (1 - (across / half) ** 2)
        tilt = degrees(atan(2 * _SAG * across / half**2))
        glyph = letters(character, _TEXT_SIZE).rotate(tilt, Image.Resampling.BILINEAR, expand=True)
        reach, rise = glyph.width * _TEXT_ZOOM / 2, glyph.height * _TEXT_ZOOM / 2
        sketch.stamp(glyph, (x - reach, y - rise, x + reach, y + rise), GOLD)
    return Sprite(quantise(sketch.finish()))
