"""This module builds texts that have no language yet: a message is its English and its arguments until it is rendered.

`_`, `pgettext` and `ngettext` have gettext's names so that Babel extracts them. Give each a whole sentence, as a
literal.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from babel.lists import format_list

from bot.text.language import Language, RenderPart, Text

__all__ = ["Text"]


@dataclass(slots=True)  # Not frozen, which would triple the cost of making one.
class Message:
    """A message is a sentence to translate, with the values of its placeholders."""

    english: str
    arguments: dict[str, Text]
    context: str = ""
    plural: tuple[str, int] | None = None

    def render(self, language: Language, render_part: RenderPart) -> str:
        if self.plural:
            template = language.catalogue.ngettext(self.english, *self.plural)
        elif self.context:
            template = language.catalogue.pgettext(self.context, self.english)
        else:
            template = language.catalogue.gettext(self.english)
        if not self.arguments:
            return template
        return template.format_map({name: render_part(argument) for name, argument in self.arguments.items()})


def _(english: str, /, **arguments: Text) -> Message:
    """Mark a sentence for translation. Each argument fills the placeholder of its name."""
    return Message(english, arguments)


def pgettext(context: str, english: str, /, **arguments: Text) -> Message:
    """Mark a short text for translation, with a `context` that tells the translator what it means."""
    return Message(english, arguments, context)


def ngettext(one: str, other: str, count: int, /, **arguments: Text) -> Message:
    """Mark a text that has a singular and a plural. `count` chooses the form, and fills `{count}`."""
    return Message(one, {"count": count, **arguments}, plural=(other, count))


@dataclass(slots=True)
class _Layout:
    template: str
    parts: tuple[Text, ...]

    def render(self, language: Language, render_part: RenderPart) -> str:
        return self.template.format(*map(render_part, self.parts))


def layout(template: str, *parts: Text) -> _Layout:
    """Put markup and punctuation around parts, as in `layout("**{}** · {}", name, chips)`.

    The template is not translated, so it must hold no word.
    """
    return _Layout(template, parts)


@dataclass(slots=True)
class _Raw:
    markup: str

    def render(self, language: Language, render_part: RenderPart) -> str:
        return self.markup


def raw(markup: str) -> _Raw:
    """Wrap the bot's own text that must be neither translated nor escaped, such as a code or a mention."""
    return _Raw(markup)


def joined(separator: str, parts: Iterable[Text | None]) -> _Layout:
    """Join the parts with the separator, leaving out those that are None."""
    kept = tuple([part for part in parts if part is not None])
    return _Layout(separator.join(["{}"] * len(kept)), kept)


def lines(*parts: Text | None) -> _Layout:
    """Put each part that is not None on a line of its own."""
    return joined("\n", parts)


def sentences(*parts: Text | None) -> _Layout:
    """Join the parts that are not None with spaces."""
    return joined(" ", parts)


@dataclass(frozen=True, slots=True)
class _Either:
    choices: tuple[Text, ...]

    def render(self, language: Language, render_part: RenderPart) -> str:
        return format_list(list(map(render_part, self.choices)), "or", language.locale)


def either(choices: Iterable[Text]) -> _Either:
    """List the choices as "a, b or c", in the reader's language."""
    return _Either(tuple(choices))
