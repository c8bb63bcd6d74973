"""This module draws the shop's pictures: every look side by side, and one look on a sample hand."""

from functools import lru_cache
from io import BytesIO

from PIL import Image

from bot.model import CARD_BACKS, FELTS, Looks
from bot.picture import Picture, draw_round
from bot.picture.canvas import Area, Canvas
from bot.picture.card_backs import back_sprite
from bot.picture.felts import felt_table
from bot.picture.palette import FELT, GOLD, PAPER
from bot.picture.sprites import fitted_label, pointer, row
from bot.text.language import Language
from bot.text.looks import NAMES
from bot.text.messages import _, joined, layout
from engine import Shoe, deal

_COLUMNS, _GAP = 2, 8
_TILE = Area(0, 0, 316, 168)


@lru_cache(maxsize=8)
def draw_shop(language: Language) -> Picture:
    """Draw each felt that is for sale with one of the card backs on it, and the names of both."""
    pairs = [Looks(*pair) for pair in zip(FELTS[1:], CARD_BACKS[1:], strict=True)]
    across, down = _TILE.width + _GAP, _TILE.height + _GAP
    sheet = Image.new("RGBA", (_COLUMNS * across - _GAP, len(pairs) // _COLUMNS * down - _GAP))
    for index, looks in enumerate(pairs):
        sheet.paste(_tile(language, looks), (index % _COLUMNS * across, index // _COLUMNS * down))
    file = BytesIO()
    sheet.save(file, "PNG")
    names = joined("; ", (layout("{} + {}", NAMES[felt], NAMES[back]) for felt, back in pairs))
    return Picture(file.getvalue(), "shop.png", language.plain(_("Felts with card backs: {names}.", names=names)))


def draw_sample(language: Language, looks: Looks) -> Picture:
    """Draw a hand as it would be with these looks."""
    view = deal("classic", Shoe.stacked("KS 9C 9H QD"), [100]).view()
    alt = _("A sample hand. Felt: {felt}. Card back: {back}.", felt=NAMES[looks.felt], back=NAMES[looks.card_back])
    return Picture(draw_round(language, view, looks=looks).data, "shop.png", language.plain(alt))


def _tile(language: Language, looks: Looks) -> Image.Image:
    canvas = Canvas(felt_table(looks.felt, _TILE.width, _TILE.height), looks)
    canvas.put(back_sprite(looks.card_back, 84), 210, 25)
    canvas.put(fitted_label(language.plain(NAMES[looks.felt]), 34, 170, PAPER, FELT), 28, 24)
    back = fitted_label(language.plain(NAMES[looks.card_back]), 27, 150, GOLD, FELT)
    name = row([back, pointer(24, GOLD, FELT)], 6, FELT)
    canvas.put(name, 204 - name.width, 106)
    return Image.open(BytesIO(canvas.png())).convert("RGBA")
