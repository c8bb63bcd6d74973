"""The bot's messages as Babel extracts them, and a made-up language in which every letter of each is a q."""

import io
import re
from functools import cache

from babel.messages import Catalog, extract, mofile
from babel.support import Translations

from bot.text.language import Language
from tests.harness import ROOT


@cache
def extracted():
    """Each message's context, and its English: one text, or a singular and a plural."""
    return [(context, english) for _, _, english, _, context in extract.extract_from_dir(ROOT / "bot")]


def made_up_language():
    """It writes numbers as German does."""
    catalogue = Catalog("de")
    for context, english in extracted():
        catalogue.add(
            english, _said(english) if isinstance(english, str) else tuple(map(_said, english)), context=context
        )
    compiled = io.BytesIO()
    mofile.write_mo(compiled, catalogue)
    return Language("de", Translations(io.BytesIO(compiled.getvalue())))


def _said(english):
    return re.sub(r"(\{\w+\})|[A-Za-z]|(?<=\d),(?=\d)", lambda found: found[1] or "q", english)
