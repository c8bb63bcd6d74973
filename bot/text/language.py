"""Turning words into text, in one language.

The languages that the bot speaks. Each but English has a catalogue in locales/, named for its code.
"""

import gettext
import io
import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple, Protocol

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from babel.support import Translations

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


class LanguageInfo(NamedTuple):
    name: str
    """In its own words."""
    locales: tuple[str, ...]
    """Discord's names for it."""


LANGUAGES = {
    "en": LanguageInfo("English", ("en-US", "en-GB")),
    "pt-BR": LanguageInfo("Português do Brasil", ("pt-BR",)),
    "es": LanguageInfo("Español", ("es-ES", "es-419")),
    "fr": LanguageInfo("Français", ("fr",)),
    "de": LanguageInfo("Deutsch", ("de",)),
    "ru": LanguageInfo("Русский", ("ru",)),
}
TRANSLATED = tuple(code for code in LANGUAGES if code != "en")

_CODES = {locale: code for code, spoken in LANGUAGES.items() for locale in spoken.locales}


def code_of(locale: object) -> str:
    """For one of Discord's locales. Those that the bot does not speak get English."""
    return _CODES.get(str(locale), "en")


def language(code: str) -> Language:
    return _compiled(code) if code in TRANSLATED else ENGLISH


@cache
def _compiled(code: str) -> Language:
    """As it is first used, so that the .po file is all there is to edit and to ship."""
    locale, compiled = code.replace("-", "_"), io.BytesIO()
    with (files("bot.text") / "locales" / f"{locale}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    return Language(locale, Translations(io.BytesIO(compiled.getvalue())))
