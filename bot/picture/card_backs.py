"""This module draws the card backs that the shop sells. Like a face, each is laid out 100 units wide and 140 high."""

from cmath import rect
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from math import pi
from typing import NamedTuple

from PIL import Image

from bot.model import Look
from bot.picture.cards import card_sprite
from bot.picture.palette import BACK_SLOTS, GOLD, INK, PAPER, Colour, quantise_to, shades_between
from bot.picture.sprites import Sketch, Sprite, rounded_rectangle

_STAR = "M 0,-10 C 1,-3 2,-1 9,0 C 2,1 1,3 0,10"


class _Inks(NamedTuple):
    ground: Colour
    tone: Colour
    accent: Colour


def _spokes(sketch: Sketch, count: int, reach: tuple[float, float], spread: float, colour: Colour) -> None:
    """Draw diamonds all around the middle. Each is widest at the first radius of `reach`, and ends at the second."""
    for number in range(count):
        angle = 2 * pi * number / count - pi / 2
        corners = (rect(reach[0], angle - spread), rect(reach[1], angle), rect(reach[0], angle + spread))
        sketch.shape("M 0,0 L " + " ".join(f"{z.real:.2f},{z.imag:.2f}" for z in corners), colour, (50, 70))


def _ruby(sketch: Sketch, inks: _Inks) -> None:
    for down in range(11):
        for across in range(7):
            sketch.shape("M 0,-10 L 7,0 0,10", inks.tone, (18 * across - 4 - 9 * (down % 2), 14 * down), mirror=True)
    sketch.shape("M 0,-47 L 35,0 0,47", inks.accent, (50, 70), mirror=True)
    sketch.shape("M 0,-43 L 32,0 0,43", inks.ground, (50, 70), mirror=True)
    sketch.shape("M 0,-17 L 11,-17 21,-5 0,23", PAPER, (50, 70), mirror=True)
    for facet in ("M 0,-14.5 L 6,-6.5 0,-6.5", "M 0,-4 L 6.5,-4 0,17"):
        sketch.shape(facet, inks.tone, (50, 70), mirror=True)
    for side in (-1, 1):
        sketch.shape(f"M {9 * side},-4 L {17 * side},-4 {3 * side},15", inks.ground, (50, 70))
        sketch.shape(f"M {3 * side},-14.5 L {10 * side},-14.5 {16.5 * side},-6.5 {9 * side},-6.5", inks.tone, (50, 70))


def _tide(sketch: Sketch, inks: _Inks) -> None:
    sketch.disc(50, 48, 28, inks.tone)
    sketch.disc(50, 48, 23, inks.accent)
    for row in range(7):
        for x in range(-10 + 20 * (row % 2), 121, 40):
            for radius, colour in ((22, PAPER), (19.5, inks.ground), (15, inks.tone), (10.5, inks.ground), (6, PAPER)):
                sketch.disc(x, 82 + 12 * row, radius, colour)


def _harlequin(sketch: Sketch, inks: _Inks) -> None:
    for down in range(5):
        for across in range(5):
            x, y = 2 + 24 * across, 70 + 40 * (down - 2)
            sketch.shape("M 0,-20 L 12,0 0,20", inks.tone if (across + down) % 2 else PAPER, (x, y), mirror=True)
    for down in range(7):
        for across in range(5):
            sketch.disc(2 + 24 * across + 12 * (down % 2), 10 + 20 * down, 3.2, inks.accent)


def _lotus(sketch: Sketch, inks: _Inks) -> None:
    for x, y in ((11, 11), (89, 11), (11, 129), (89, 129)):
        for radius, colour in ((22, inks.accent), (20, inks.ground), (15, inks.tone), (8, inks.accent)):
            sketch.disc(x, y, radius, colour)
    for y in (20, 120):
        sketch.shape(_STAR, inks.accent, (50, y), 0.7, mirror=True)
    petals = (
        ("M 0,22 C 14,27 30,21 37,8 C 24,5 8,10 0,22", inks.tone),
        ("M 0,22 C 20,20 31,4 31,-13 C 14,-10 2,4 0,22", inks.tone),
        ("M 0,22 C 17,13 22,-6 17,-24 C 3,-15 -4,4 0,22", PAPER),
        ("M 0,22 C 14,9 13,-16 0,-33 L 0,22", inks.tone),
    )
    for path, colour in petals:
        sketch.shape(path, inks.ground, (50, 72), 1.07, mirror=True)
        sketch.shape(path, colour, (50, 72.5), 0.95, mirror=True)
    sketch.shape("M 0,20 C 6,11 6,-3 0,-13", inks.accent, (50, 72), mirror=True)


def _moon(sketch: Sketch, inks: _Inks) -> None:
    sketch.disc(50, 58, 35, inks.tone)
    sketch.disc(50, 58, 27, inks.accent)
    sketch.disc(60, 52, 23, inks.tone)
    for x, y, size in ((62, 52, 1.1), (21, 23, 0.6), (79, 21, 0.45), (80, 92, 0.55), (19, 91, 0.4)):
        sketch.shape(_STAR, PAPER, (x, y), size, mirror=True)
    for colour, drop in ((PAPER, 0), (inks.tone, 3)):
        for x, y, radius in ((14, 124, 17), (38, 121, 15), (60, 128, 16), (85, 123, 17)):
            sketch.disc(x, y + drop, radius, colour)


def _sun(sketch: Sketch, inks: _Inks) -> None:
    _spokes(sketch, 24, (90, 110), pi / 48, inks.tone)
    sketch.disc(50, 70, 38, inks.accent)
    sketch.disc(50, 70, 36.5, inks.ground)
    _spokes(sketch, 12, (19, 35), pi / 12, inks.accent)
    for radius, colour in ((19, inks.ground), (16.5, inks.accent)):
        sketch.disc(50, 70, radius, colour)
    sketch.shape(_STAR, inks.ground, (50, 70), 1.3, mirror=True)
    for y in (21, 119):
        sketch.shape(_STAR, inks.accent, (50, y), 0.8, mirror=True)


_BACKS: dict[Look, tuple[_Inks, Callable[[Sketch, _Inks], None]]] = {
    Look.RUBY: (_Inks((140, 12, 36), (212, 44, 64), GOLD), _ruby),
    Look.TIDE: (_Inks((8, 76, 112), (48, 164, 184), (252, 148, 100)), _tide),
    Look.HARLEQUIN: (_Inks((36, 24, 56), (148, 60, 188), GOLD), _harlequin),
    Look.LOTUS: (_Inks((8, 72, 68), (244, 132, 168), GOLD), _lotus),
    Look.MOON: (_Inks((20, 20, 68), (60, 64, 148), (252, 232, 168)), _moon),
    Look.SUN: (_Inks((16, 12, 12), (112, 80, 24), GOLD), _sun),
}


@lru_cache(maxsize=len(_BACKS))
def back_palette(look: Look) -> bytes:
    """Return the colours of a card back, for the palette's last slots."""
    return shades_between([(INK, PAPER), *combinations((PAPER, *_BACKS[look][0]), 2)])


@lru_cache(maxsize=64)
def back_sprite(look: Look, width: int) -> Sprite:
    """Return a card's back. A picture can show only one design, since they all use the same slots of the palette."""
    plain = card_sprite(None, width)
    (inks, draw), size, edge = _BACKS[look], plain.pixels.size, 100 / width
    card = Sketch(size, 100, INK)
    card.box((edge, edge, 100 - edge, size[1] * edge - edge), PAPER, 9 - edge)
    card.box((5, 5, 95, 135), inks.ground, 5)
    card.box((8, 8, 92, 132), inks.accent, 3)
    art = Sketch(size, 100, inks.ground)
    draw(art, inks)
    window, inset = Image.new("L", size), round(width / 10)
    window.paste(rounded_rectangle(size[0] - 2 * inset, size[1] - 2 * inset, 2), (inset, inset))
    whole = Image.composite(art.finish(), card.finish(), window)
    return Sprite(quantise_to(whole, back_palette(look), BACK_SLOTS), plain.mask)
