"""These helpers make languages for tests, from the bot's messages as Babel extracts them."""

import io
import re
from functools import cache

from babel.messages import Catalog, mofile, pofile
from babel.support import Translations

from bot.text.language import TRANSLATED, Language
from scripts import catalogues

english = cache(catalogues.english)
CATALOGUES = {code: pofile.read_po(io.BytesIO(catalogues.path_of(code).read_bytes())) for code in TRANSLATED}


def german(translate):
    """Return a language with German numbers, whose words are what `translate` makes of each message."""
    catalogue = Catalog("de")
    for message in english():
        if message.id:
            catalogue.add(message.id, translate(message), context=message.context)
    compiled = io.BytesIO()
    mofile.write_mo(compiled, catalogue)
    return Language("de", Translations(io.BytesIO(compiled.getvalue())))


def made_up_language():
    """Return a language in which every letter is a q, so that an untranslated word stands out."""
    return german(lambda message: tuple(map(_all_qs, message.id)) if message.pluralizable else _all_qs(message.id))


def _all_qs(text):
    return re.sub(r"(\{\w+\})|[A-Za-z]|(?<=\d),(?=\d)", lambda found: found[1] or "q", text)
