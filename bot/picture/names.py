"""Members' names, as far as the font can draw them."""

import unicodedata

from bot.picture.lettering import ALPHABET

_LONGEST = 32


def drawable_name(name: str) -> str:
    """A name in the font's alphabet, or nothing where half of its letters or more would be lost."""
    # This joins accents to their letters, and makes plain letters of ornamental ones.
    composed = unicodedata.normalize("NFKC", tidy(name))
    kept = " ".join("".join(character for character in composed if character in ALPHABET).split())
    is_enough = 2 * sum(map(str.isalnum, kept)) > sum(map(str.isalnum, composed))
    return kept if is_enough else ""


def tidy(name: str) -> str:
    """One short line, with no character that is invisible or turns the text around."""
    start = unicodedata.normalize("NFC", name[: 4 * _LONGEST])  # Cut first, so that a huge name costs no more.
    return "".join(filter(str.isprintable, " ".join(start.split())))[:_LONGEST]
