"""This module collects the words with which members of each language type amounts and lengths of time.

The words come from the translation catalogues, as lists with commas between them.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from babel.numbers import get_group_symbol

from bot.text import game
from bot.text.formats import brief
from bot.text.language import ENGLISH, Language, language
from bot.text.messages import Message, Text, pgettext

_T = TypeVar("_T")

_SHARES = {
    "all": pgettext("words that a member may type", "all, max, all in, all-in, allin"),
    "half": pgettext("words that a member may type", "half"),
}
_SCALES = {
    10**3: pgettext("words that a member may type for a thousand", "k"),
    10**6: pgettext("words that a member may type for a million", "m, kk"),
    10**9: pgettext("words that a member may type for a thousand million", "b"),
}
_UNITS = {
    "minute": pgettext("words that a member may type", "minute, minutes, min, mins"),
    "hour": pgettext("words that a member may type", "hour, hours, h, hr, hrs"),
    "day": pgettext("words that a member may type", "day, days, d"),
    "week": pgettext("words that a member may type", "week, weeks, w, wk, wks"),
    "month": pgettext("words that a member may type", "month, months, mo, mos"),
    "year": pgettext("words that a member may type", "year, years, y, yr, yrs"),
}
_LETTERS_IN_THE_PLURAL = {"hs": "hour", "ds": "day", "ws": "week", "ys": "year"}
_ONE = pgettext("words that a member may type", "a, an, one")
_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}  # As East Asian keyboards type them.


class InputLocale(NamedTuple):
    """An input locale says how to read what one member types. Every word in it has been through `plainly`."""

    groups_with_dots: bool
    """If true, 1.000 is a thousand."""
    shares: dict[str, str]
    """This maps each word for a share of one's chips to `all` or `half`."""
    scales: dict[str, int]
    """This maps each suffix, such as `k`, to what it multiplies by."""
    chips: frozenset[str]
    """These are the words for "chips", which may follow an amount."""
    units: dict[str, str]
    """This maps each word for a unit of time to its English name, from `minute` to `year`."""
    one: frozenset[str]
    """These words stand for 1, as in "a week"."""


@cache
def input_locale_of(*codes: str) -> InputLocale:
    """Return the input locale of somebody who uses these languages. English words are read from everybody."""
    languages = [*map(language, codes), ENGLISH]
    # What a picture prints, such as 1.5M, reads back.
    printed = [
        (_unit_word(language(code), brief(100 * scale)), scale) for code in codes for scale in (*_SCALES, 10**12)
    ]
    return InputLocale(
        groups_with_dots=any(get_group_symbol(each.locale) == "." for each in languages),
        shares=_unambiguous(_word_meanings(languages, _SHARES)),
        scales=_unambiguous([*printed, *_word_meanings(languages, _SCALES)]),
        chips=frozenset(_unit_word(each, game.chips(count)) for each in languages for count in (1, 2, 5, 10**6)),
        units=_unambiguous([*_LETTERS_IN_THE_PLURAL.items(), *_word_meanings(languages, _UNITS)]),
        one=frozenset(_words(languages, _ONE)),
    )


def plainly(text: str) -> str:
    """Return the text in lower case, with single spaces, and without the accents that people leave out."""
    letters = unicodedata.normalize("NFD", text.translate(_FULL_WIDTH).lower())
    return " ".join("".join(char for char in letters if not unicodedata.combining(char)).split())


def _word_meanings(languages: list[Language], lists: dict[_T, Message]) -> list[tuple[str, _T]]:
    return [(word, meaning) for meaning, words in lists.items() for word in _words(languages, words)]


def _unambiguous(meanings: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    """Map words to meanings, leaving out any that has two: `j` can be a German Jahr or a French jour."""
    found: dict[str, set[_T]] = {}
    for word, meaning in meanings:
        found.setdefault(word, set()).add(meaning)
    return {word: meant.pop() for word, meant in found.items() if len(meant) == 1}


def _words(languages: list[Language], words: Message) -> list[str]:
    return [plainly(word) for each in languages for word in each.plain(words).split(",")]


def _unit_word(spoken: Language, amount: Text) -> str:
    """Return the word or suffix that stands beside the number when this amount is shown."""
    return re.sub(r"\d", "", plainly(spoken.plain(amount))).strip(" .")


ENGLISH_INPUT = input_locale_of("en")
