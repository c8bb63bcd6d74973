"""This module keeps the queue of jobs that only the Discord front end can do: posts, roles and checks of winners.

Whoever does one calls `take`, `read`, and in the end `done`, `retry_later` or `lose`.
A job stays until Discord has taken its post, so a crash loses none. Discord drops a repeat by its nonce for a few
minutes. After a longer stop, a post that arrived just before the crash is sent a second time.
"""

import hashlib
import json
from typing import NamedTuple

from bot.casino import days, staff_log
from bot.casino.contests import schedule
from bot.casino.contests.tournaments import Tournament
from bot.casino.context import Context, only_reads
from bot.casino.news import announcements
from bot.casino.news.announcements import ChallengeResult, Story, WeekResult
from bot.casino.settings import DisabledReason, Settings, loss_key, read_changes
from bot.casino.staff_log import StaffEntries, StaffWarning
from bot.model import ContestState
from bot.store import casinos, contests, jobs, shop
from bot.store.jobs import Job, JobKind

_URGENT = {
    *staff_log.KINDS,
    JobKind.POST_SEASON_UNDONE,
    JobKind.CHECK_WINNERS,
    JobKind.POST_TOURNAMENT,
    JobKind.POST_SEASON,
    JobKind.SYNC_ROLE,
}
_MOST_OTHERS = 100
_AS_STAFF_LOG = {
    DisabledReason.CHANNEL: DisabledReason.STAFF_CHANNEL,
    DisabledReason.POSTING: DisabledReason.STAFF_POSTING,
}


class Post(NamedTuple):
    """A post is a job from the queue, with all that is needed to do it."""

    story: Story | StaffEntries | StaffWarning
    channel_id: int
    setting: str
    """This names the setting that gave the channel. It is empty for a tournament's own channel."""
    nonce: str
    """This is the same for each try, so that Discord posts it once."""
    moves_role: bool
    """If true, nothing is posted: the story's winners get the champion's role."""
    settings: Settings
    opened_in: str
    """This is the language of whoever began the tournament, or turned announcements on."""
    replaces: tuple[int, int] | None = None
    """These are the channel and the id of a message to edit."""
    only_edits: bool = False
    """If true, nothing is sent when that message is gone."""


@only_reads
def waiting(ctx: Context) -> list[tuple[int, int]]:
    """Return the casino and the id of each job that is due.

    Those of a closed casino wait, so that a season is announced only once it has begun.
    """
    closed = {job.casino_id for job in jobs.closing(ctx)}
    # The others come from all servers at midnight, and can take minutes to get through.
    due = jobs.due(ctx, _URGENT) + jobs.due(ctx, set(announcements.KINDS) - _URGENT, _MOST_OTHERS)
    return [(job.casino_id, job.id) for job in due if job.casino_id is not None and job.casino_id not in closed]


def take(ctx: Context, job_id: int) -> bool:
    """Reserve a job for a minute, and return whether that worked. If it has not ended by then, it is tried again."""
    job = jobs.load(ctx, job_id)
    if job is None or ctx.is_closed or ctx.now < job.due_at <= ctx.now + days.MINUTE:
        return False
    job.due_at, job.state["is_taken"] = ctx.now + days.MINUTE, 1
    jobs.save(ctx, job)
    return True


@only_reads
def read(ctx: Context, job_id: int) -> Post | None:
    """Return a job's post as things stand now, or None if there is nothing to tell or nowhere to tell it."""
    job = jobs.load(ctx, job_id)
    if job is None or job.kind is JobKind.CHECK_WINNERS or ctx.casino is None or ctx.casino.is_left:
        return None
    if job.kind in staff_log.KINDS:
        return _staff_post(ctx, job)
    if (story := announcements.of_job(ctx, job)) is None:
        return None
    chosen = job.state.get("channel_id") or ctx.settings.usable("announcements")
    moves_role = job.kind is JobKind.MOVE_ROLE
    if isinstance(story, Tournament):
        return _tournament_post(ctx, job, story, 0 if story.contest.is_channel_chosen else chosen)
    if moves_role or (chosen and announcements.is_worth_telling(story)):
        return Post(story, chosen, "announcements", _nonce(job), moves_role, ctx.settings, casinos.news_language(ctx))
    return None


def _staff_post(ctx: Context, job: Job) -> Post | None:
    if (story := staff_log.of_job(ctx, job)) is None:
        return None
    return Post(
        story, job.state["channel_id"], "staff_log", _nonce(job), False, ctx.settings, casinos.news_language(ctx)
    )


def _tournament_post(ctx: Context, job: Job, story: Tournament, news_channel_id: int) -> Post:
    contest = story.contest
    return Post(
        story,
        news_channel_id or contest.channel_id,
        setting="announcements" if news_channel_id else "",
        nonce=_nonce(job),
        moves_role=False,
        settings=ctx.settings,
        opened_in=contest.language,
        replaces=(contest.post_channel_id, contest.post_id) if contest.post_channel_id and contest.post_id else None,
        only_edits=job.kind is JobKind.UPDATE_TOURNAMENT_POST,
    )


def note_tournament_post(ctx: Context, contest_id: int, channel_id: int, message_id: int | None) -> None:
    """Note which message now shows a tournament, or with no id that it is gone. Its next edit waits a minute."""
    if contest := contests.load(ctx, contest_id):
        contest.post_channel_id, contest.post_id = channel_id, message_id
        contests.save(ctx, contest)
        is_over = contest.state is ContestState.OVER  # Then a waiting edit has nothing to tell, and can go.
        schedule.reschedule(ctx, JobKind.UPDATE_TOURNAMENT_POST, contest, 0 if is_over else ctx.now + days.MINUTE)


@only_reads
def contenders(ctx: Context, job_id: int) -> list[int]:
    """Return a job's winners, who would give way to the next if they had left the server."""
    if (job := jobs.load(ctx, job_id)) and job.kind is JobKind.CHECK_WINNERS:
        return schedule.likely_winners(ctx, job.state["contest_id"])
    post = read(ctx, job_id)
    if post and isinstance(post.story, WeekResult | ChallengeResult):
        return [row.user_id for row in post.story.podium.rows if row.user_id]
    return []


@only_reads
def is_wanted(ctx: Context, job_id: int) -> bool:
    """Return whether a job is still on the queue."""
    return jobs.load(ctx, job_id) is not None


def done(ctx: Context, job_id: int) -> None:
    """Take a job off the queue."""
    if job := jobs.load(ctx, job_id):
        jobs.delete(ctx, job)
        if job.kind is JobKind.CHECK_WINNERS:
            schedule.resume_ending(ctx, job.state["contest_id"])


def retry_later(ctx: Context, job_id: int, seconds: int = days.MINUTE) -> None:
    """Put off a job that did not get through."""
    if job := jobs.load(ctx, job_id):
        job.due_at = ctx.now + seconds
        jobs.save(ctx, job)


def lose(ctx: Context, loss: DisabledReason, lost_id: int) -> None:
    """Stop using a channel or a role until an admin sets it again, whether for a setting or in the shop."""
    if (on_sale := shop.role(ctx, lost_id)) and on_sale.disabled_reason != loss:
        if loss is DisabledReason.ROLE:
            shop.delete_role(ctx, lost_id)
        else:
            shop.save_role(ctx, on_sale._replace(disabled_reason=loss))
        staff_log.warn_of_shop_role(ctx, lost_id, is_deleted=loss is DisabledReason.ROLE)
    if ctx.casino and ctx.settings.usable(loss.setting) == lost_id:
        changes = read_changes(ctx.casino.changed_settings) | {loss_key(loss.setting): loss.value}
        casinos.save_settings(ctx, json.dumps(changes))
        if loss.setting != "staff_log":
            staff_log.warn_of_setting(ctx, loss.setting)


def lose_channel(ctx: Context, post: Post, loss: DisabledReason) -> None:
    """Stop using the channel that refused a post, if it is still that of the post's setting."""
    lose(ctx, _AS_STAFF_LOG[loss] if post.setting == "staff_log" else loss, post.channel_id)


def _nonce(job: Job) -> str:
    subject = sorted((name, value) for name, value in job.state.items() if name != "is_taken")
    return hashlib.sha256(f"{job.casino_id} {job.kind} {subject}".encode()).hexdigest()[:24]
