"""This module lists the languages that the bot speaks, and renders a `Text` as a string in one of them.

Each language but English has a gettext catalogue in locales/, named for its code.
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

from bot.text.names import isolated, printable

_MARKUP = re.compile(r"[\\*_~`|<>#\[\]]|^-|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
_LINKS = re.compile(r"(@|://|\.gg)", re.IGNORECASE)

RenderPart = Callable[["Text"], str]


class Renderable(Protocol):
    """A renderable is text that has no language yet, such as a message to translate or a date."""

    def render(self, language: "Language", render_part: RenderPart) -> str:
        """Return the string in this language. `render_part` renders each text that is nested in this one."""


Text = Renderable | str | int
"""A text is anything that can be shown. A `str` is somebody's own, such as a name: never translated, never markup."""


class Language:
    """A language renders texts with its own translations and its own way of writing numbers."""

    def __init__(self, locale: str, catalogue: gettext.NullTranslations) -> None:
        self.locale, self.catalogue = Locale.parse(locale), catalogue
        self.number = lru_cache(maxsize=4096, typed=True)(self._number)

    def plain(self, text: Text) -> str:
        """Render a text for a place without markup: a button, a footer, a picture or the terminal."""
        if isinstance(text, str):
            return isolated(text)
        return self.number(text) if isinstance(text, int) else text.render(self, self.plain)

    def markdown(self, text: Text) -> str:
        """Render a text as Discord's markdown, escaping each `str` in it."""
        if isinstance(text, str):
            return _escaped(text)
        return self.number(text) if isinstance(text, int) else text.render(self, self.markdown)

    def _number(self, value: float, pattern: str | None = None) -> str:
        return format_decimal(value, pattern, self.locale).replace("-", "−")


@lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    """Escape a string so that it shows as typed, with no markdown, mention, timestamp or link."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text))
    return isolated(_LINKS.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", escaped))


class LanguageInfo(NamedTuple):
    name: str
    """This is the language's name for itself."""
    locales: tuple[str, ...]
    """These are Discord's codes for it."""


LANGUAGES = {
    "en": LanguageInfo("English", ("en-US", "en-GB")),
    "pt-BR": LanguageInfo("Português do Brasil", ("pt-BR",)),
    "es": LanguageInfo("Español", ("es-ES", "es-419")),
    "fr": LanguageInfo("Français", ("fr",)),
    "de": LanguageInfo("Deutsch", ("de",)),
    "ru": LanguageInfo("Русский", ("ru",)),
}
TRANSLATED = tuple(code for code in LANGUAGES if code != "en")

_CODES = {locale: code for code, info in LANGUAGES.items() for locale in info.locales}

ENGLISH = Language("en_GB", gettext.NullTranslations())


def code_of(locale: object) -> str:
    """Return the bot's code for one of Discord's locales, or that of English if the bot does not speak it."""
    return _CODES.get(str(locale), "en")


def language(code: str) -> Language:
    """Return the language that has this code, or English if there is none."""
    return _compiled(code) if code in TRANSLATED else ENGLISH


@cache
def _compiled(code: str) -> Language:
    """Compile a catalogue when it is first used, so that the .po file is all there is to edit and to ship."""
    locale, compiled = code.replace("-", "_"), io.BytesIO()
    with (files("bot.text") / "locales" / f"{locale}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    return Language(locale, Translations(io.BytesIO(compiled.getvalue())))
