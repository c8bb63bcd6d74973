"""What a message shows, as plain data: the same page can be a reply, an edit or a follow-up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from discord import ButtonStyle, Embed

from bot.chat.picture import Picture

FELT, WIN, LOSS, EVEN = 0x1F7A4D, 0xF2C14E, 0xB23A48, 0x8A939B


class Button(NamedTuple):
    label: str
    action: str
    """From `action`."""
    style: ButtonStyle = ButtonStyle.secondary
    is_disabled: bool = False


class Menu(NamedTuple):
    prompt: str
    action: str
    options: dict[str, str]
    """Each value's label."""


class Document(NamedTuple):
    name: str
    data: bytes


@dataclass(slots=True)
class Page:
    embed: Embed
    buttons: Sequence[Button] = ()
    menu: Menu | None = None
    picture: Callable[[], Picture] | None = None
    """Called off the event loop, and only if it can be shown."""
    document: Document | None = None


def action(name: str, *arguments: object) -> str:
    """A control's id: its handler's name and what to call it with. Old messages keep theirs, so none may change."""
    return ":".join([name, *map(str, arguments)])


def note(text: str, title: str | None = None, buttons: Sequence[Button] = ()) -> Page:
    return Page(Embed(title=title, description=text, colour=FELT), buttons)


def confirmation(label: str, name: str, proposal_id: int) -> list[Button]:
    return [
        Button(label, action(name, proposal_id), ButtonStyle.danger),
        Button("Cancel", action("cancel", proposal_id)),
    ]
