"""Brings each catalogue in line with the English in the source: .venv/bin/python scripts/catalogues.py

A new message is added empty. One whose English has changed keeps its translation, marked fuzzy.
"""

import io
from collections.abc import Sequence
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from bot.text.language import TRANSLATED

ROOT = Path(__file__).parents[1]
BOT = ROOT / "bot"
HEADER = """\
# Model-translated, and not yet read by a native speaker. docs/contributing.md says how to mend it.
msgid ""
msgstr ""
"Language: {language}\\n"
"Plural-Forms: {plurals}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""


def english() -> Catalog:
    """Return every message of the bot, and the engine's sentences that it marks with `N_`."""
    found = Catalog()
    for package in ("bot", "engine"):
        for file, _line, text, _comments, context in extract.extract_from_dir(ROOT / package):
            found.add(text, locations=[(Path(package, file).as_posix(), None)], context=context)
    return found


def path_of(code: str) -> Path:
    return BOT / "text" / "locales" / f"{code.replace('-', '_')}.po"


def main() -> None:
    template = english()
    for code in TRANSLATED:
        path = path_of(code)
        catalogue = pofile.read_po(io.BytesIO(path.read_bytes())) if path.exists() else Catalog(path.stem)
        catalogue.update(template)
        for message in catalogue:
            message.flags.discard("python-format")  # Babel takes the % in "25% of" for a placeholder.
        with path.open("wb") as file:
            file.write(HEADER.format(language=path.stem, plurals=catalogue.plural_forms).encode())
            pofile.write_po(file, catalogue, width=0, omit_header=True, ignore_obsolete=True, include_lineno=False)
        waiting = sum(message.fuzzy or not all(forms(message.string)) for message in catalogue if message.id)
        print(f"{path.name}: {waiting} to translate or check")


def forms(text: str | Sequence[str] | None) -> Sequence[str]:
    """The one text, or the singular and each plural."""
    return [text or ""] if text is None or isinstance(text, str) else text


if __name__ == "__main__":
    main()
