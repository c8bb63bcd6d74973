"""Turning words into text, in one language."""

import gettext
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

from babel import Locale
from babel.numbers import format_decimal

_MARKUP = re.compile(r"[\\*_~`|<>#\[\]]|^-|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
_JOINERS = "\u200c\u200d"  # Persian and emoji need them.
_LINKS = re.compile(r"(@|://|\.gg)", re.IGNORECASE)

Say = Callable[["Text"], str]


class Words(Protocol):
    def said(self, language: "Language", say: Say) -> str:
        """The text. `say` gives that of each part."""


Text = Words | str | int
"""What can be shown. A `str` is somebody's own text, such as a name: it is never translated, and never markup."""


class Language:
    def __init__(self, locale: str, catalogue: gettext.NullTranslations) -> None:
        self.locale, self.catalogue = Locale.parse(locale), catalogue
        self.number = lru_cache(maxsize=4096, typed=True)(self._number)

    def plain(self, text: Text) -> str:
        """For where markup means nothing: a button, a footer, a picture, the terminal."""
        if isinstance(text, str):
            return text
        return self.number(text) if isinstance(text, int) else text.said(self, self.plain)

    def markdown(self, text: Text) -> str:
        if isinstance(text, str):
            return _escaped(text)
        return self.number(text) if isinstance(text, int) else text.said(self, self.markdown)

    def _number(self, value: float, pattern: str | None = None) -> str:
        return format_decimal(value, pattern, self.locale).replace("-", "−")


ENGLISH = Language("en_GB", gettext.NullTranslations())


@lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    """So that it shows as typed: no markdown, mention, timestamp or link."""
    printable = "".join(char for char in text if char.isprintable() or char in _JOINERS)
    return _LINKS.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", _MARKUP.sub(r"\\\g<0>", printable))
