"""This module makes members' names, and whatever else they type, fit to stand in a line of the bot's text."""

import unicodedata

_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"
_RIGHT_TO_LEFT = ("R", "AL", "AN")
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159"
"""Unicode calls these letters and symbols, but they are drawn as empty space."""
_JOINERS = frozenset("\u200c\u200d") | frozenset(map(chr, range(0xE0020, 0xE0080)))
"""Persian, emoji and the flags of regions need these, although they draw nothing themselves."""


def printable(text: str) -> str:
    """Return the text on one line, with a plain space for each kind of blank, and without control characters.

    A character that is newer than Python's tables stays, since it is most likely an emoji.
    """
    return "".join(map(_printable, text))


def clean_name(name: str) -> str:
    """Return a name as it is shown, with single spaces. Return "" if nothing of it could be seen."""
    shown = " ".join(printable(name).split())
    is_visible = any(char not in _JOINERS and unicodedata.category(char)[0] not in "MZ" for char in shown)
    return shown if is_visible else ""


def first_visible(*names: str | None) -> str:
    """Return the first of a member's names that can be seen: give the nickname, display name and username."""
    return next(filter(None, map(clean_name, filter(None, names))), "")


def isolated(text: str) -> str:
    """Wrap text that has right-to-left letters so that it cannot reorder the words and numbers around it."""
    if text.isascii() or not any(unicodedata.bidirectional(char) in _RIGHT_TO_LEFT for char in text):
        return text
    return f"{_ISOLATE}{text}{_END_ISOLATE}"


def _printable(char: str) -> str:
    if char.isspace() or char in _BLANKS:
        return " "
    is_control = unicodedata.category(char) in ("Cc", "Cf", "Cs")
    return "" if is_control and char not in _JOINERS else char
