"""This module defines the palette that every picture of the table uses.

One byte a pixel keeps a picture small and quick to encode. Edges stay smooth because the palette holds the shades
between each two colours that meet.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import dist

from PIL import Image

Colour = tuple[int, int, int]

# Pillow matches colours to six bits a channel, so only multiples of four are sure to come out as they went in.
FELT = (16, 104, 72)
SHADE = (8, 76, 56)
MINT = (164, 216, 188)
INK = (20, 28, 36)
PAPER = (252, 252, 244)
GOLD = (252, 204, 84)
RED = (204, 28, 44)
ROSE = (252, 176, 164)
BLUE = (32, 68, 148)
CREAM = (252, 236, 196)
WOOD = (104, 60, 32)
GLOW = (53, 132, 101)  # The first shade from FELT towards MINT.

# These colours meet somewhere in a picture.
_NEIGHBOURS = {
    FELT: (SHADE, MINT, INK, PAPER, GOLD, RED, ROSE),
    SHADE: (MINT, INK, PAPER, GOLD, RED, ROSE),
    PAPER: (INK, RED, BLUE, GOLD),
    INK: (GOLD, WOOD),
    CREAM: (INK, RED, BLUE, WOOD),
    GOLD: (RED, BLUE, WOOD),
}
_STEPS = 4  # From one colour to its neighbour. More are lost when Discord scales the picture, and make the file larger.


def _shades(under: Colour, over: Colour) -> list[Colour]:
    def mix(channel: int, step: int) -> int:
        return under[channel] + (over[channel] - under[channel]) * step // _STEPS

    return [(mix(0, step), mix(1, step), mix(2, step)) for step in range(_STEPS + 1)]


def _all_shades(swaps: Mapping[Colour, Colour]) -> list[Colour]:
    """Return the shades between all neighbours, with repeats, after putting other colours in place of some."""
    pairs = ((under, over) for under, overs in _NEIGHBOURS.items() for over in overs)
    return [shade for under, over in pairs for shade in _shades(swaps.get(under, under), swaps.get(over, over))]


_COLOURS = list(dict.fromkeys(_all_shades({})))
_RGB = bytes(channel for colour in _COLOURS for channel in colour)

INDEX = {colour: index for index, colour in enumerate(_COLOURS)}
# The table's outer edge fades into whatever Discord's theme puts behind it.
RIM = [len(_COLOURS) + level * _STEPS // 255 for level in range(256)]
PALETTE = _RGB + bytes(WOOD) * (_STEPS + 1)
OPACITY = b"\xff" * len(_COLOURS) + bytes(255 * step // _STEPS for step in range(_STEPS + 1))

# A felt and a card back from the shop keep their own colours after all of those.
_FELT_RAMPS = 3
FELT_SLOTS = len(PALETTE) // 3
BACK_SLOTS = FELT_SLOTS + _FELT_RAMPS * (_STEPS + 1)


def shades_between(pairs: Iterable[tuple[Colour, Colour]]) -> bytes:
    """Return a part of a palette: for each pair, a ramp of the shades from its first colour to its second."""
    return bytes(channel for pair in pairs for shade in _shades(*pair) for channel in shade)


def recoloured(swaps: Mapping[Colour, Colour], rim: Colour, ramps: Sequence[tuple[Colour, Colour]]) -> bytes:
    """Return the palette with some colours swapped, in all their shades, and with a felt's own ramps after it."""
    assert len(ramps) == _FELT_RAMPS
    plain, swapped = _all_shades({}), _all_shades(swaps)
    shared = bytes(channel for colour in _COLOURS for channel in swapped[plain.index(colour)])
    return shared + bytes(rim) * (_STEPS + 1) + shades_between(ramps)


def ramp_at(first_slot: int, number: int) -> list[int]:
    """Return the palette index for each of the 256 greys, on one of the ramps that begin at this slot."""
    return [first_slot + number * (_STEPS + 1) + round(level * _STEPS / 255) for level in range(256)]


def tint(coverage: Image.Image, colour: Colour, background: Colour) -> Image.Image:
    """Return the palette indices of a greyscale shape, painted in one colour on another."""
    return Image.frombytes("L", coverage.size, coverage.tobytes().translate(_ramp(colour, background)))


def quantise(art: Image.Image) -> Image.Image:
    """Return the palette indices of a drawing in many colours. This is slow, so cache the result."""
    return quantise_to(art, _RGB, 0)


def quantise_to(art: Image.Image, colours: bytes, first_slot: int) -> Image.Image:
    """Return a drawing's indices in a part of the palette: these colours, from this slot on."""
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours)
    indices = art.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE).tobytes()
    return Image.frombytes("L", art.size, indices).point(lambda index: index + first_slot)


@cache  # Bounded by the pairs of colours above.
def _ramp(colour: Colour, background: Colour) -> bytes:
    """Return the palette index for each of the 256 greys, from the background to the colour."""
    nearest = [INDEX[min(_COLOURS, key=lambda known: dist(known, shade))] for shade in _shades(background, colour)]
    return bytes(nearest[round(level * _STEPS / 255)] for level in range(256))
