"""A page as plain data: the same one can be a reply, an edit or a follow-up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from bot.chat import controls
from bot.chat.controls import Control
from bot.picture import Picture
from bot.text.language import Language
from bot.text.messages import Text, _

FELT, WIN, LOSS, EVEN = 0x1F7A4D, 0xF2C14E, 0xB23A48, 0x8A939B
LONGEST_CHOICE = 100
"""Discord's limit, in a menu or a list of suggestions."""


class Style(IntEnum):
    """A button's, by Discord's numbers."""

    BLUE = 1
    GREY = 2
    GREEN = 3
    RED = 4


class Button(NamedTuple):
    label: Text
    id: str
    """From one of `controls`."""
    style: Style = Style.GREY
    is_disabled: bool = False
    leaves_contest: bool = False
    """On a page inside a contest, whether it acts on the server."""


class ChannelKind(IntEnum):
    """Those in which a command can be typed, by Discord's numbers. A thread follows its parent."""

    TEXT = 0
    VOICE = 2
    NEWS = 5
    FORUM = 15


class Menu(NamedTuple):
    prompt: Text
    id: str
    options: Mapping[str, Text] | None = None
    """Each value's label. With none, it lists the server's `channels`, or else its members."""
    notes: Mapping[str, Text] | None = None
    """A line under each value's label."""
    channels: Sequence[ChannelKind] = ()
    most: int = 1
    """How many channels can be chosen. The handler gets their ids as one text, with spaces between."""


class Field(NamedTuple):
    name: Text
    value: Text
    is_inline: bool = False


class Document(NamedTuple):
    name: str
    data: bytes


@dataclass(slots=True)
class Page:
    text: Text | None = None
    title: Text | None = None
    buttons: Sequence[Button] = ()
    fields: list[Field] = field(default_factory=list)
    content: Text | None = None
    """Above the embed. It is all that a member sees who has embeds turned off."""
    pings: int | None = None
    """The one member whom the content may notify."""
    author: Text | None = None
    footer: Text | None = None
    colour: int = FELT
    menu: Menu | None = None
    """Under the buttons."""
    menus: Sequence[Menu] = ()
    """Above them. These do not work inside a contest."""
    picture: Callable[[Language], Picture] | None = None
    """Called off the event loop, and only if it can be shown."""
    leads_with_picture: bool = False
    """Above the embed, and not at its foot."""
    document: Document | None = None
    is_personal: bool = False
    """Whether it is in its member's language even when others can see it, as their hand or their chips are."""
    opened_in: str = ""
    """The language of a table or a duel, which no click changes."""


class Input(NamedTuple):
    label: Text
    longest: int
    example: Text | None = None
    is_required: bool = True


class Form(NamedTuple):
    title: Text
    id: str
    """Its handler gets the inputs' values after the id's own arguments."""
    inputs: Sequence[Input]


def in_contest(contest_id: int, buttons: Sequence[Button]) -> list[Button]:
    return [
        each if each.leaves_contest else each._replace(id=controls.in_contest(contest_id, each.id)) for each in buttons
    ]


def confirmation(label: Text, control: Control[int], confirmation_id: int) -> list[Button]:
    return [
        Button(label, control.id(confirmation_id), Style.RED),
        Button(_("Cancel"), controls.CANCEL.id(confirmation_id)),
    ]
