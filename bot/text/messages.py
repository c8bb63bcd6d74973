"""Words as data: a message is its English and its arguments, until a `Language` says it.

The three functions have gettext's names so that Babel extracts them. Give each a whole sentence, as a literal.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from babel.lists import format_list

from bot.text.language import Language, Say, Text

__all__ = ["Text"]


@dataclass(slots=True)  # Not frozen, which would triple the cost of making one.
class Message:
    english: str
    arguments: dict[str, Text]
    context: str = ""
    plural: tuple[str, int] | None = None

    def said(self, language: Language, say: Say) -> str:
        if self.plural:
            template = language.catalogue.ngettext(self.english, *self.plural)
        elif self.context:
            template = language.catalogue.pgettext(self.context, self.english)
        else:
            template = language.catalogue.gettext(self.english)
        if not self.arguments:
            return template
        return template.format_map({name: say(argument) for name, argument in self.arguments.items()})


def _(english: str, /, **arguments: Text) -> Message:
    return Message(english, arguments)


def pgettext(context: str, english: str, /, **arguments: Text) -> Message:
    """For a short text that needs its `context` to be translated."""
    return Message(english, arguments, context)


def ngettext(one: str, other: str, count: int, /, **arguments: Text) -> Message:
    """`count` chooses the form, and is the argument `{count}`."""
    return Message(one, {"count": count, **arguments}, plural=(other, count))


@dataclass(slots=True)
class _Layout:
    template: str
    parts: tuple[Text, ...]

    def said(self, language: Language, say: Say) -> str:
        return self.template.format(*map(say, self.parts))


def layout(template: str, *parts: Text) -> _Layout:
    """Markup and punctuation around parts, as in `layout("**{}** · {}", name, chips)`. It holds no word."""
    return _Layout(template, parts)


@dataclass(slots=True)
class _Raw:
    markup: str

    def said(self, language: Language, say: Say) -> str:
        return self.markup


def raw(markup: str) -> _Raw:
    """The bot's own text that is the same in any language and must not be escaped, such as a code or a mention."""
    return _Raw(markup)


def joined(separator: str, parts: Iterable[Text | None]) -> _Layout:
    """Without the parts that are None."""
    kept = tuple([part for part in parts if part is not None])
    return _Layout(separator.join(["{}"] * len(kept)), kept)


def lines(*parts: Text | None) -> _Layout:
    return joined("\n", parts)


def sentences(*parts: Text | None) -> _Layout:
    return joined(" ", parts)


@dataclass(frozen=True, slots=True)
class _Either:
    choices: tuple[Text, ...]

    def said(self, language: Language, say: Say) -> str:
        return format_list(list(map(say, self.choices)), "or", language.locale)


def either(choices: Iterable[Text]) -> _Either:
    """a, b or c."""
    return _Either(tuple(choices))
