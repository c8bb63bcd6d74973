"""Which servers still have the bot, and deleting the data of those that removed it.

A server counts as gone only on evidence: Discord said so, or the bot's user was seen in it and no longer is. An app can
be on a server without its user, so any use of the bot there withdraws the verdict.
"""

from collections.abc import Callable, Iterator

from bot.casino import clock, days
from bot.casino.house import Visit
from bot.store import guilds, jobs
from bot.store.jobs import Job, Kind
from bot.store.transaction import Tx

REMOVED_DAYS = 30
"""How long a server's data outlasts the bot's removal from it."""


def joined(visit: Visit, bot_id: int) -> None:
    guilds.add_sightings(visit, bot_id, [visit.guild_id])
    guilds.mark_present(visit, visit.guild_id)


def removed(visit: Visit, bot_id: int) -> None:
    clock.check(visit)
    guilds.mark_left(visit, bot_id, visit.guild_id)


def roll_call(visit: Visit, bot_id: int, present: set[int], is_ours: Callable[[int], bool]) -> list[int]:
    """`present` are the servers that have the bot's user, of those whose shard `is_ours`. Returns the ones that go."""
    is_clock_trusted = clock.check(visit)
    sighted = guilds.sighted(visit, bot_id)
    guilds.add_sightings(visit, bot_id, present - sighted)
    for guild_id in filter(is_ours, sighted - present):
        guilds.mark_left(visit, bot_id, guild_id)
    expired = []
    for guild_id, left_at in guilds.left(visit).items():
        theirs = Tx(visit.db, guild_id, visit.now)
        if guild_id in present:
            guilds.mark_present(visit, guild_id)
        elif is_clock_trusted and visit.now >= left_at + REMOVED_DAYS * days.DAY and not jobs.closing(theirs):
            jobs.add(theirs, Kind.DELETE_SERVER, {}, closes=True, due_at=0)
            expired.append(guild_id)
    return expired


def delete_server(visit: Visit, job: Job) -> Iterator[None]:
    while guilds.delete_some(visit):
        yield
