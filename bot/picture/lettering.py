"""This module sets text for pictures, and reduces members' names to what the font can draw.

The font is Noto Sans, a little narrow, and bold enough to survive being scaled down.
"""

import unicodedata
from bisect import bisect_right
from functools import lru_cache
from importlib.resources import files
from itertools import accumulate

from PIL import Image, ImageDraw, ImageFont

from bot.text.names import clean_name

_LATIN = (range(0x20, 0x2B0), range(0x1E00, 0x1F00))
_GREEK = (range(0x370, 0x3E2), range(0x1F00, 0x2000))
_CYRILLIC = (range(0x400, 0x483), range(0x48A, 0x530))
ALPHABET = frozenset(
    filter(str.isprintable, (chr(code) for block in (*_LATIN, *_GREEK, *_CYRILLIC) for code in block))
) | frozenset("−–—…‘’ʻʼ“”€")
"""The font has these characters, and they can be set one by one from left to right."""

_FILE = files("fontpkg_noto_sans") / "files" / "NotoSans[wdth,wght].ttf"
_WEIGHT, _WIDTH = 700, 90
_EM = 120  # Glyphs are drawn once at this size, and scaled down. The next three are pixels at this size.
_LINE = 144
_BASELINE = 114  # Centres capitals and digits in the line.
_BLEED = 24  # Room for what overhangs a letter's own width.

_LONGEST_NAME = 32


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the one that every build of Pillow has.
    face = ImageFont.truetype(str(_FILE), size, layout_engine=ImageFont.Layout.BASIC)
    face.set_variation_by_axes([_WEIGHT, _WIDTH])
    return face


def line_height(size: int) -> int:
    return round(size * _LINE / _EM)


def measure(text: str, size: int) -> int:
    """Return the text's width in pixels."""
    return sum(_glyph(character, size)[1] for character in text)


def letters(text: str, size: int) -> Image.Image:
    """Return a line of text in greyscale. Setting it from cached glyphs is many times quicker than asking the font."""
    line = Image.new("L", (measure(text, size), line_height(size)))
    draw, x = ImageDraw.Draw(line), -round(_BLEED * size / _EM)
    for character in text:
        glyph, advance = _glyph(character, size)
        draw.bitmap((x, 0), glyph, 255)
        x += advance
    return line


def clip(text: str, size: int, width: int) -> str:
    """Return the text, cut short with an ellipsis if it is wider than `width` pixels."""
    if measure(text, size) <= width:
        return text
    ends = list(accumulate(_glyph(character, size)[1] for character in text))
    return text[: bisect_right(ends, width - measure("…", size))].rstrip() + "…"


def drawable_name(name: str) -> str:
    """Return a name in the font's alphabet, or nothing where half of its letters or more would be lost."""
    # This joins accents to their letters, and makes plain letters of ornamental ones.
    composed = unicodedata.normalize("NFKC", label_name(name))
    kept = " ".join("".join(character for character in composed if character in ALPHABET).split())
    is_enough = 2 * sum(map(str.isalnum, kept)) > sum(map(str.isalnum, composed))
    return kept if is_enough else ""


def label_name(name: str) -> str:
    """Return a name as one short line, with no character that is invisible or reverses the text."""
    start = unicodedata.normalize("NFC", name[: 4 * _LONGEST_NAME])  # Cut first, so that a huge name costs no more.
    return clean_name(start)[:_LONGEST_NAME]


@lru_cache(maxsize=4096)
def _glyph(character: str, size: int) -> tuple[Image.Image, int]:
    """Return a character's image, and how far it moves the pen."""
    full_size, scale = _full_size_glyph(character), size / _EM
    glyph = full_size.resize((round(full_size.width * scale), line_height(size)), Image.Resampling.HAMMING)
    return glyph, round((full_size.width - 2 * _BLEED) * scale)


@lru_cache(maxsize=256)
def _full_size_glyph(character: str) -> Image.Image:
    face = font(_EM)
    # A capital with two accents is taller than the line, and is squeezed into it.
    baseline = max(_BASELINE, -int(face.getbbox(character, anchor="ls")[1]))
    full_size = Image.new("L", (round(face.getlength(character)) + 2 * _BLEED, baseline + _LINE - _BASELINE))
    ImageDraw.Draw(full_size).text((_BLEED, baseline), character, 255, face, "ls")
    return full_size
