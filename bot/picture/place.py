"""Who sits where at a shared table."""

from typing import NamedTuple

from bot.text.messages import Text, pgettext
from bot.text.numbers import signed


class Place(NamedTuple):
    number: int
    """From 1. The numbers at a table can have gaps, and come in any order."""
    name: str
    running_net: int | None = None
    """Over the rounds played at this table, or None before the first."""


def so_far(place: Place, *, is_brief: bool = False) -> Text | None:
    if place.running_net is None:
        return None
    return pgettext(
        "a seat's net over all its rounds", "so far {net}", net=signed(place.running_net, is_brief=is_brief)
    )
