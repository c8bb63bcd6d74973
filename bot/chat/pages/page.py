"""This module defines a page, a Discord message as plain data, and its parts.

The same page can be sent as a reply, an edit or a follow-up.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from bot.chat import controls
from bot.chat.controls import Control
from bot.picture import Picture
from bot.text.language import Language
from bot.text.messages import Text, _

FELT, WIN, LOSS, EVEN = 0x1F7A4D, 0xF2C14E, 0xB23A48, 0x8A939B  # The colours of an embed's edge.
LONGEST_CHOICE = 100
"""Discord allows this many characters for a choice in a menu or a list of suggestions."""


class Style(IntEnum):
    """A style is a button's colour, by Discord's numbers."""

    BLUE = 1
    GREY = 2
    GREEN = 3
    RED = 4


class Button(NamedTuple):
    label: Text
    id: str
    """One of the controls in `bot.chat.controls` makes this, and it decides which handler gets the click."""
    style: Style = Style.GREY
    is_disabled: bool = False
    leaves_contest: bool = False
    """If true, the button acts on the server's casino even when its page belongs to a contest."""


class ChannelKind(IntEnum):
    """These are the kinds of channel that the bot can post in, by Discord's numbers."""

    TEXT = 0
    NEWS = 5
    FORUM = 15


class Menu(NamedTuple):
    """A menu is one of Discord's select menus."""

    prompt: Text
    id: str
    options: Mapping[str, Text] | None = None
    """This maps each value to its label. Without it, the menu lists the server's `channels`, or else its members."""
    notes: Mapping[str, Text] | None = None
    """This maps a value to a line that is shown under its label."""
    channels: Sequence[ChannelKind] | None = None
    """In a menu of channels, these kinds are listed. With none named, all are, as no menu may name media channels."""
    most: int = 1
    """This many channels can be chosen. The handler gets their ids as one text, with spaces between."""


class Field(NamedTuple):
    """A field is a titled section of an embed."""

    name: Text
    value: Text
    is_inline: bool = False


class Document(NamedTuple):
    """A document is a file to attach to the message."""

    name: str
    data: bytes


@dataclass(slots=True)
class Page:
    """A page is one Discord message: an embed, with its buttons, menus and attachment."""

    text: Text | None = None
    title: Text | None = None
    buttons: Sequence[Button] = ()
    fields: list[Field] = field(default_factory=list)
    content: Text | None = None
    """This goes above the embed. It is all that a member sees who has embeds turned off."""
    pings: Sequence[int] = ()
    """These are the ids of the members whom the content may notify."""
    pings_role: int | None = None
    """This is the id of the one role that the content may notify."""
    author: Text | None = None
    footer: Text | None = None
    colour: int = FELT
    menu: Menu | None = None
    """This menu goes under the buttons."""
    menus: Sequence[Menu] = ()
    """These menus go above the buttons. They do not work inside a contest."""
    picture: Callable[[Language], Picture] | None = None
    """This draws the picture. It is called only if the picture can be shown."""
    is_quick_to_draw: bool = False
    """If true, it is drawn on the event loop: for a millisecond's work, a thread costs more than it saves."""
    leads_with_picture: bool = False
    """If true, the picture goes above the embed, and not at its foot."""
    document: Document | None = None
    is_personal: bool = False
    """If true, the page is in its member's language even when others can see it, as their hand or their chips are."""
    opened_in: str = ""
    """This is the code of the language in which a table or a duel was opened. No click changes it."""


class Input(NamedTuple):
    """An input is a text box in a form."""

    label: Text
    longest: int
    example: Text | None = None
    is_required: bool = True


class Form(NamedTuple):
    """A form is what Discord calls a modal."""

    title: Text
    id: str
    """Its handler gets the inputs' values after the id's own arguments."""
    inputs: Sequence[Input]


def in_contest(contest_id: int, buttons: Sequence[Button]) -> list[Button]:
    """Return the buttons with ids that make them act on a contest's chips, and not on the member's wallet."""
    return [
        each if each.leaves_contest else each._replace(id=controls.in_contest(contest_id, each.id)) for each in buttons
    ]


def confirmation(label: Text, control: Control[int], confirmation_id: int) -> list[Button]:
    """Return a red button that confirms an action, and one that cancels it."""
    return [
        Button(label, control.id(confirmation_id), Style.RED),
        Button(_("Cancel"), controls.CANCEL.id(confirmation_id)),
    ]
