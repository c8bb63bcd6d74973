"""Text, from the small font inside Pillow, thickened so that it survives being scaled down."""

from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

ALPHABET = frozenset(map(chr, range(32, 127))) | frozenset("−…·‘’“”«»°")

_EM = 120
_LINE = 144
_BASELINE = 114  # Centres capitals and digits in the line.
_WEIGHT = 3
_BLEED = 12  # Room for what overhangs a letter's own width.


def line_height(size: int) -> int:
    return round(size * _LINE / _EM)


def measure(text: str, size: int) -> int:
    return sum(_glyph(character, size)[1] for character in text)


def letters(text: str, size: int) -> Image.Image:
    """A line of text in greyscale. Setting it from cached glyphs is many times quicker than asking the font."""
    line = Image.new("L", (measure(text, size), line_height(size)))
    x = -round(_BLEED * size / _EM)
    for character in text:
        glyph, advance = _glyph(character, size)
        line.paste(255, (x, 0), glyph)
        x += advance
    return line


def clip(text: str, size: int, width: int) -> str:
    if measure(text, size) <= width:
        return text
    while text and measure(text + "…", size) > width:
        text = text[:-1].rstrip()
    return text + "…"


@lru_cache(maxsize=2048)
def _glyph(character: str, size: int) -> tuple[Image.Image, int]:
    master, scale = _master(character), size / _EM
    glyph = master.resize((round(master.width * scale), line_height(size)), Image.Resampling.HAMMING)
    return glyph, round((master.width - 2 * _BLEED) * scale)


@lru_cache(maxsize=len(ALPHABET))
def _master(character: str) -> Image.Image:
    is_minus = character == "−"  # The font has none, so it is the bar of a plus.
    advance = round(_font().getlength("+" if is_minus else character)) + 2 * _WEIGHT
    master = Image.new("L", (advance + 2 * _BLEED, _LINE))
    draw = ImageDraw.Draw(master)
    if is_minus:
        draw.rectangle((_BLEED + 6, _BASELINE - 46, _BLEED + advance - 8, _BASELINE - 31), 255)
    else:
        draw.text((_BLEED + _WEIGHT, _BASELINE), character, 255, _font(), "ls", stroke_width=_WEIGHT)
    return master


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_EM)
