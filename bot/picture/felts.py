"""This module draws the felts that the shop sells.

A felt is the plain table under another palette, with a woven pattern and a rail of its own. So every sprite is shared
with the green felt. Each is at least as dark as the green, so that all lettering stands out as well.
"""

from collections.abc import Callable
from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple

from PIL import Image, ImageChops

from bot.model import Look
from bot.picture.cards import SUITS
from bot.picture.palette import FELT, FELT_SLOTS, MINT, RIM, SHADE, Colour, ramp_at, recoloured, tint
from bot.picture.sprites import Sketch, mask_of, rounded_rectangle

RAIL = 13
"""The rail around the felt is this many pixels wide."""
CORNER_RADIUS = 34

# A pattern is drawn in white on black, and then woven in the felt's own colours.
_THREAD, _FAINT, _BARE = (255, 255, 255), (128, 128, 128), (0, 0, 0)
_STAR = "M 0,-10 C 1,-3 2,-1 9,0 C 2,1 1,3 0,10"
_LEAF = "M 0,0 C 7,-5 7,-13 0,-21"


class _Felt(NamedTuple):
    cloth: Colour
    shade: Colour
    lettering: Colour
    thread: Colour
    rail: Colour
    trim: Colour
    tile_size: tuple[int, int]
    draw_tile: Callable[[Sketch], None]


def _waves(sketch: Sketch) -> None:
    for row in range(-1, 5):
        for x in (0, 80) if row % 2 else (40,):
            for radius in (40, 29, 18):
                sketch.disc(x, 20 * row, radius, _THREAD if radius == 40 else _FAINT)
                sketch.disc(x, 20 * row, radius - 3, _BARE)


def _quilting(sketch: Sketch) -> None:
    sketch.shape("M 0,-50 L 36,0 0,50", _THREAD, (34, 48), mirror=True)
    sketch.shape("M 0,-46 L 32.5,0 0,46", _BARE, (34, 48), mirror=True)
    sketch.shape(_STAR, _FAINT, (34, 48), 1.3, mirror=True)
    for x, y in ((34, 0), (34, 96), (0, 48), (68, 48)):
        sketch.disc(x, y, 7, _BARE)
        sketch.disc(x, y, 4, _THREAD)


def _ferns(sketch: Sketch) -> None:
    for x, y, colour in ((30, 22, _THREAD), (90, 82, _FAINT), (90, -38, _FAINT)):
        sketch.box((x - 1, y, x + 1, y + 72), colour)
        sketch.shape(_LEAF, colour, (x, y + 2), 0.9, mirror=True)
        for pair in range(4):
            for side in (-1, 1):
                leaf = f"M 0,0 C {3 * side},-12 {12 * side},-16 {22 * side},-16 C {19 * side},-6 {11 * side},0 0,0"
                sketch.shape(leaf, colour, (x, y + 15 + 15 * pair), 0.7 + 0.13 * pair)


def _stars(sketch: Sketch) -> None:
    for x, y, size in ((26, 30, 1.7), (112, 58, 1.0), (70, 112, 1.35), (140, 134, 0.8), (18, 96, 0.7), (82, 14, 0.7)):
        sketch.shape(_STAR, _THREAD, (x, y), size, mirror=True)
    for x, y in ((62, 60), (138, 18), (108, 100), (34, 140), (150, 84), (100, 148), (6, 64), (44, 80)):
        sketch.disc(x, y, 2, _THREAD)


def _suits(sketch: Sketch) -> None:
    for suit, x, y in (("S", 0, 0), ("H", 60, 0), ("D", 0, 60), ("C", 60, 60)):
        sketch.shape(SUITS[suit], _THREAD, (x + 15, y + 15), 0.27, mirror=True)
        sketch.shape(_STAR, _FAINT, (x + 45, y + 45), 0.9, mirror=True)


def _fans(sketch: Sketch) -> None:
    for row in range(-1, 4):
        for x in (0, 96) if row % 2 else (48,):
            y = 48 * row
            sketch.disc(x, y, 48, _THREAD)
            sketch.disc(x, y, 46, _BARE)
            for angle in (-24, -12, 0, 12, 24):
                length = 84 * cos(radians(angle))
                across, up = length * sin(radians(angle)), length * cos(radians(angle))
                sketch.shape(f"M 0,0 L {across - 1.4},{-up} {across + 1.4},{-up}", _FAINT, (x, y + 48))


_FELTS = {
    Look.LAGOON: _Felt(
        (4, 76, 100), (4, 52, 72), (176, 228, 236), (16, 99, 123), (226, 200, 150), (255, 248, 230), (80, 40), _waves
    ),
    Look.BURGUNDY: _Felt(
        (98, 18, 42), (64, 10, 28), (244, 200, 204), (136, 38, 60), (52, 24, 20), (236, 188, 92), (68, 96), _quilting
    ),
    Look.FOREST: _Felt(
        (24, 54, 32), (12, 34, 20), (204, 226, 170), (54, 92, 48), (150, 86, 44), (244, 190, 130), (120, 120), _ferns
    ),
    Look.MIDNIGHT: _Felt(
        (20, 34, 88), (10, 18, 56), (190, 206, 250), (66, 88, 160), (52, 66, 112), (222, 230, 246), (160, 160), _stars
    ),
    Look.ROYAL: _Felt(
        (68, 30, 116), (44, 16, 80), (222, 200, 250), (100, 56, 156), (36, 16, 60), (252, 204, 84), (120, 120), _suits
    ),
    Look.ONYX: _Felt(
        (36, 34, 36), (8, 8, 10), (232, 212, 160), (104, 86, 46), (196, 148, 52), (255, 232, 160), (96, 96), _fans
    ),
}


@lru_cache(maxsize=len(_FELTS))
def felt_palette(look: Look) -> bytes:
    """Return the palette in this felt's colours, up to the slots of a card back."""
    felt = _FELTS[look]
    swaps = {FELT: felt.cloth, SHADE: felt.shade, MINT: felt.lettering}
    return recoloured(swaps, felt.rail, [(felt.cloth, felt.thread), (felt.rail, felt.trim), (felt.trim, felt.shade)])


@lru_cache(maxsize=2 * len(_FELTS))
def felt_table(look: Look, width: int, height: int) -> Image.Image:
    """Return an empty table with this felt, in the indices of `felt_palette`."""
    weave, rail_to_trim, trim_to_shade = (ramp_at(FELT_SLOTS, number) for number in range(3))

    def shape(inset: int) -> Image.Image:
        whole = Image.new("L", (width, height))
        whole.paste(rounded_rectangle(width - 2 * inset, height - 2 * inset, CORNER_RADIUS - inset), (inset, inset))
        return whole

    pixels = shape(0).point(RIM)
    pixels.paste(ImageChops.lighter(shape(7), _studs(width, height)).point(rail_to_trim), mask=mask_of(shape(2)))
    pixels.paste(shape(9).point(trim_to_shade), mask=mask_of(shape(9)))
    pixels.paste(tint(shape(RAIL), FELT, SHADE), mask=mask_of(shape(RAIL)))
    pixels.paste(_pattern(_FELTS[look], width, height).point(weave), mask=mask_of(shape(RAIL + 1)))
    return pixels


def _pattern(felt: _Felt, width: int, height: int) -> Image.Image:
    """Return the felt's tile, repeated, in greyscale."""
    sketch = Sketch(felt.tile_size, felt.tile_size[0], _BARE)
    felt.draw_tile(sketch)
    tile = sketch.finish().convert("L")
    pattern = Image.new("L", (width, height))
    for y in range(0, height, tile.height):
        for x in range(0, width, tile.width):
            pattern.paste(tile, (x, y))
    return pattern


def _studs(width: int, height: int) -> Image.Image:
    """Return a row of studs along each side of the rail, in greyscale."""
    sketch = Sketch((4, 4), 4, _BARE)
    sketch.disc(2, 2, 1.9, _THREAD)
    stud, studs = sketch.finish().convert("L"), Image.new("L", (width, height))
    for x in range(CORNER_RADIUS + 4, width - CORNER_RADIUS, 20):
        for y in (2, height - 6):
            studs.paste(stud, (x, y))
    for y in range(CORNER_RADIUS + 4, height - CORNER_RADIUS, 20):
        for x in (2, width - 6):
            studs.paste(stud, (x, y))
    return studs
