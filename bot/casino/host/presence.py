"""Tracks which servers still have the bot, and deletes the data of those that removed it and all that has expired.

A server counts as gone only on evidence: Discord said so, or the bot's user was seen in it and no longer is. An app can
be on a server without its user, so any use of the bot there withdraws the verdict. Such a server is gone
once Discord refuses to list the app's commands there.
"""

from collections.abc import Iterator

from bot.casino import clock, confirmations, days
from bot.casino.contests import interruptions
from bot.casino.context import Context, only_reads
from bot.casino.members import everywhere, journal, privacy
from bot.store import casinos, challenges, claims, contests, guilds, jobs, live_messages, log, members, stats
from bot.store import confirmations as confirmations_store
from bot.store.jobs import Job, JobKind
from bot.store.transaction import Tx

REMOVED_DAYS = 30
"""A server's data outlasts the bot's removal from it by this many days."""


def joined(ctx: Context, bot_id: int) -> None:
    """Note that a server has added the bot, which calls off any deletion of its data."""
    guilds.add_known(ctx, bot_id, [ctx.casino_id])
    guilds.mark_present(ctx, ctx.casino_id)


def removed(ctx: Context, bot_id: int) -> None:
    """Note that a server has removed the bot, which starts the wait for the deletion of its data."""
    clock.check(ctx)
    guilds.mark_left(ctx, bot_id, ctx.casino_id)


@only_reads
def kept_servers(ctx: Context) -> set[int]:
    """Return this process's servers that have data, and are not known to have removed the bot."""
    return set(filter(ctx.shards.has, guilds.not_left(ctx)))


def app_found(ctx: Context, bot_id: int) -> None:
    """Note that a server without the bot's user has the app."""
    guilds.add_app_only(ctx, bot_id)


def app_missing(ctx: Context, bot_id: int) -> bool:
    """Count a server that lacks the app as having removed it, and return True, unless it may be another app's server.

    A host may try a second application's token on the same database, and none of the servers has that one.
    """
    if not guilds.is_app_only(ctx, bot_id) and guilds.has_other_bots(ctx, bot_id):
        return False
    removed(ctx, bot_id)
    return True


def roll_call(ctx: Context, bot_id: int, present: set[int]) -> list[int]:
    """Note which servers have added or removed the bot, and return those whose deletion has now begun.

    `present` has the servers with the bot's user in them, of those on this process's shards. No other is judged.
    """
    is_clock_trusted = clock.check(ctx)
    known = guilds.known(ctx, bot_id)
    guilds.add_known(ctx, bot_id, present - known)
    for guild_id in filter(ctx.shards.has, known - present):
        guilds.mark_left(ctx, bot_id, guild_id)
    expired = []
    for guild_id, left_at in guilds.left(ctx).items():
        if not ctx.shards.has(guild_id):
            continue
        theirs = Tx(ctx.db, guild_id, ctx.now)
        if guild_id in present:
            guilds.mark_present(ctx, guild_id)
        elif is_clock_trusted and ctx.now >= left_at + REMOVED_DAYS * days.DAY and not jobs.closing(theirs):
            jobs.add(theirs, JobKind.DELETE_SERVER, {}, closes=True, due_at=0)
            journal.note_deleted_server(theirs)
            expired.append(guild_id)
    return expired


def delete_server(ctx: Context, job: Job) -> Iterator[None]:
    """Delete all of a server's data, as a job."""
    live_messages.delete_all(ctx)  # First, since they need their shoes and contests.
    yield from interruptions.delete_all(ctx)
    while casinos.delete_some(ctx):
        yield


def tidy(ctx: Context) -> None:
    """Start the job that deletes what has expired, unless the clock is in doubt."""
    if clock.check(ctx) and not jobs.exists(ctx, JobKind.TIDY):
        jobs.add(ctx, JobKind.TIDY, {"now": ctx.now}, closes=False, due_at=0)


def _challenge_cutoff(ctx: Context, now: int) -> int:
    """Return the time before which a challenge must have begun to be deleted.

    Days on which the bot was off do not count, since the attempts from before them still hold members' streaks.
    """
    cutoff, days_on = now, 0
    while days_on < challenges.KEPT_DAYS:
        days_on += not clock.was_off(ctx, cutoff - days.DAY, cutoff)
        cutoff -= days.DAY
    return cutoff


def forget_expired(ctx: Context, job: Job) -> Iterator[None]:
    """Delete, as a job, whatever has been kept for as long as it should be."""
    now = min(ctx.now, job.state["now"])  # The clock may have leapt since it was checked.
    old_week = days.week(now - 14 * days.DAY, ctx.settings.time_zone)
    while claims.forget_some_old(ctx) or stats.forget_some_weeks(ctx, old_week):
        yield
    challenge_cutoff = _challenge_cutoff(ctx, now)
    while contests.forget_some_lapsed(ctx) or challenges.forget_some_old(ctx, challenge_cutoff):
        yield
    confirmations_store.forget_expired(ctx, confirmations.LIFE_SECONDS)
    yield from everywhere.forget_unused(ctx, now)
    log.forget_erased_actors(ctx, now - privacy.KEPT_SECONDS)
    while members.forget_some_erased(ctx, now - privacy.KEPT_SECONDS):
        yield
