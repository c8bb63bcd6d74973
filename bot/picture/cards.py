"""This module draws playing cards. A card is laid out 100 units wide and 140 high, whatever its size in pixels."""

from functools import lru_cache

from PIL import Image

from bot.picture.lettering import letters
from bot.picture.palette import BLUE, CREAM, GOLD, INK, PAPER, RED, WOOD, Colour, quantise
from bot.picture.sprites import Point, Sketch, Sprite, rounded_rectangle
from engine import Card

# The share of a card's width, across and down, that holds its rank and suit. No other card may cover it.
INDEX_WIDTH = 0.44
INDEX_HEIGHT = 0.82

# The right half of each suit, 100 units high about its centre.
SUITS = {
    "S": "M 0,-50 C 12,-30 45,-14 45,10 C 45,34 14,38 4,20 C 5,36 10,44 19,50 L 0,50",
    "H": "M 0,-24 C 8,-56 48,-50 48,-17 C 48,8 14,26 0,49",
    "D": "M 0,-52 C 11,-33 25,-15 40,0 C 25,15 11,33 0,52",
    "C": "M 0,-50 C 24,-50 30,-24 14,-9 C 32,-20 49,-8 49,10 C 49,36 14,40 4,17 C 5,36 10,44 19,50 L 0,50",
}


def card_height(width: int) -> int:
    return round(width * 1.4)


@lru_cache(maxsize=512)
def card_sprite(card: Card | None, width: int) -> Sprite:
    """Return a card's face, or the back for `None`."""
    size = width, card_height(width)
    sketch = Sketch(size, 100, INK)
    edge = 100 / width
    sketch.box((edge, edge, 100 - edge, size[1] * edge - edge), PAPER, 9 - edge)
    if card is None:
        _draw_back(sketch)
    else:
        _draw_face(sketch, card)
    mask = rounded_rectangle(*size, round(width * 0.09)).convert("1", dither=Image.Dither.NONE)
    return Sprite(quantise(sketch.finish()), mask)


def _draw_face(sketch: Sketch, card: Card) -> None:
    colour = RED if card.suit in "HD" else INK
    _draw_rank(sketch, card.face[:-1], colour)
    _draw_suit(sketch, card.suit, (23, 65), 29, colour)
    if card.rank in "JQK":
        _draw_portrait(sketch, card.rank, RED if colour == RED else BLUE)
    elif card.rank == "A":
        sketch.disc(62, 102, 31, GOLD)
        sketch.disc(62, 102, 28, CREAM)
        _draw_suit(sketch, card.suit, (62, 104 if card.suit == "H" else 101), 40, colour)
    else:
        _draw_suit(sketch, card.suit, (65, 104), 52, colour)


def _draw_rank(sketch: Sketch, rank: str, colour: Colour) -> None:
    # The ten is set tight, so that it needs no more room than the other ranks.
    slots = [(6, 17), (20, 42.5)] if rank == "10" else [(6, 40)]
    for character, (left, right) in zip(rank, slots, strict=True):
        glyph = letters(character, 120)
        glyph = glyph.crop(glyph.getbbox())
        height = 41 if character == "Q" else 36
        half = min(right - left, height * glyph.width / glyph.height) / 2
        sketch.stamp(glyph, ((left + right) / 2 - half, 9, (left + right) / 2 + half, 9 + height), colour)


def _draw_suit(sketch: Sketch, suit: str, at: Point, height: float, colour: Colour) -> None:
    sketch.shape(SUITS[suit], colour, at, height / 100, mirror=True)


def _draw_portrait(sketch: Sketch, rank: str, robe: Colour) -> None:
    """Draw a jack, queen or king. The coordinates count from the middle of the head."""
    x, y = 68, 84

    def both_sides(path: str, colour: Colour) -> None:
        sketch.shape(path, colour, (x, y), mirror=True)

    long_hair = "M 0,-20 L 15,-20 C 24,-8 18,6 24,18 C 26,28 12,30 0,28"
    short_hair = "M 0,-20 L 16,-20 C 20,-10 19,0 22,8 C 22,14 12,15 0,12"
    both_sides(long_hair if rank == "Q" else short_hair, INK if rank == "K" else WOOD)
    both_sides("M 0,18 L 8,18 C 20,22 26,28 26,40 L 26,49 0,49", robe)
    both_sides("M 0,17 L 8,17 15,21 C 12,30 6,34 3,37 L 3,49 0,49", GOLD)
    both_sides("M 0,10 L 6,10 7,19 C 6,24 3,27 0,28", CREAM)
    both_sides("M 0,-17 C 8,-17 14,-12 14,-3 C 14,8 7,16 0,16", CREAM)
    for side in (-6, 6):
        sketch.disc(x + side, y - 3, 1.9, INK)
    if rank == "K":
        both_sides("M 0,3 C 5,1 9,7 15,0 C 16,14 8,24 0,30", INK)
        both_sides("M 0,-14 L 17,-14 22,-40 10,-28 0,-46", GOLD)
        for across, down in ((-21, -41), (0, -47), (21, -41), (0, -23)):
            sketch.disc(x + across, y + down, 3.4, robe)
    elif rank == "Q":
        both_sides("M 0,-18 C 6,-18 12,-16 16,-13 L 21,-30 12,-25 10,-36 4,-28 0,-41", GOLD)
        for across, down in ((-21, -31), (-10, -37), (0, -42), (10, -37), (21, -31)):
            sketch.disc(x + across, y + down, 2.6, robe)
    else:
        sketch.shape("M 2,-24 C 2,-40 12,-48 25,-50 C 24,-38 18,-28 2,-24", GOLD, (x, y))
        sketch.shape("M -17,-14 C -30,-26 -12,-36 4,-32 C 18,-30 25,-22 17,-14", robe, (x, y))
        both_sides("M 0,-17 L 17,-17 17,-12 0,-12", GOLD)
    both_sides("M 0,8 L 4.5,7 C 3,10.5 1,11 0,11", CREAM if rank == "K" else RED)


def _draw_back(sketch: Sketch) -> None:
    sketch.box((6, 6, 94, 134), BLUE, 5)
    sketch.box((10, 10, 90, 130), GOLD, 3)
    sketch.box((12, 12, 88, 128), BLUE, 2)
    for down in range(7):
        for across in range(5):
            sketch.shape("M 0,-5 L 3.5,0 0,5", PAPER, (22 + 14 * across, 22 + 16 * down), mirror=True)
    for radius, colour in ((29, BLUE), (25, GOLD), (22.5, BLUE)):
        sketch.disc(50, 70, radius, colour)
    sketch.shape("M 0,-19 C 2,-6 5,-2 18,0 C 5,2 2,6 0,19", GOLD, (50, 70), mirror=True)
