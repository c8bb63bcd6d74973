"""The settings that a new server needs first, for one page."""

from typing import NamedTuple

from bot.casino.admin import configuring
from bot.casino.context import Context, Request, only_reads
from bot.casino.settings import Settings


class Setup(NamedTuple):
    settings: Settings
    now: int


@only_reads
def look(ctx: Context, who: Request) -> Setup:
    return Setup(ctx.settings, ctx.now)


def choose(ctx: Context, who: Request, name: str, text: str) -> Setup:
    """Change a setting. Choosing the same again, as a double click does, is no change for the log."""
    if not configuring.is_stored(ctx, name, text):
        configuring.change(ctx, who, name, text)
    return look(ctx, who)
