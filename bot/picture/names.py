"""Members' names, as far as the font can draw them."""

import unicodedata

from bot.picture.lettering import ALPHABET
from bot.text.messages import Text, _

_LONGEST = 32
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    dict(zip("ØøŁłĐđÐðĦħı–—", "OoLlDdDdHhi--", strict=True))
    | {"ß": "ss", "Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe", "Þ": "Th", "þ": "th"}
)


def drawable_name(name: str, number: int) -> Text:
    """A name in the font's alphabet, or `Seat 3` where half of its letters or more would be lost."""
    folded = unicodedata.normalize("NFKD", tidy(name)).translate(_PLAIN)
    kept = " ".join("".join(character for character in folded if character in ALPHABET).split())
    is_enough = 2 * sum(map(str.isalnum, kept)) > sum(map(str.isalnum, folded))
    return kept if is_enough else _("Seat {number}", number=number)


def tidy(name: str) -> str:
    return "".join(filter(str.isprintable, " ".join(name.split())))[:_LONGEST]
