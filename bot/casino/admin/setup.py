"""The settings that a new server needs first, on one page that works for its asker and for a short time."""

from typing import NamedTuple

from bot.casino import days
from bot.casino.admin import configuring
from bot.casino.context import Context, Request, only_reads
from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.text.messages import _

LIFE_SECONDS = 15 * days.MINUTE


class Permit(NamedTuple):
    """Discord guards a command but not its menus, which would otherwise outlast their admin's rights."""

    user_id: int
    expires_at: int


class Setup(NamedTuple):
    permit: Permit
    settings: Settings
    now: int


@only_reads
def begin(ctx: Context, who: Request) -> Setup:
    return Setup(Permit(who.user_id, ctx.now + LIFE_SECONDS), ctx.settings, ctx.now)


@only_reads
def look(ctx: Context, who: Request, permit: Permit) -> Setup:
    if permit.user_id != who.user_id or not ctx.now < permit.expires_at < ctx.now + days.HOUR:
        raise Refusal(_("That page has expired, or is not yours. Run /casino setup again."))
    return Setup(permit, ctx.settings, ctx.now)


def choose(ctx: Context, who: Request, permit: Permit, name: str, text: str) -> Setup:
    """Choosing the same again, as a double click does, is no change for the log."""
    setup = look(ctx, who, permit)
    if configuring.is_stored(ctx, name, text):
        return setup
    return setup._replace(settings=configuring.change(ctx, who, name, text))
