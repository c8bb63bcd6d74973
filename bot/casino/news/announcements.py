"""This module queues announcements, and works out what each one tells.

The transaction that makes a piece of news queues it, so it is queued once. Its content is read when it is posted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.casino import clock, days
from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import Tournament
from bot.casino.context import Context
from bot.model import Board, ContestState, LogLine, shared_ranks
from bot.store import boards, challenges, contests, given_roles, jobs
from bot.store.jobs import Job, JobKind

KINDS = (
    JobKind.POST_TOURNAMENT,
    JobKind.UPDATE_TOURNAMENT_POST,
    JobKind.POST_SEASON,
    JobKind.POST_SEASON_UNDONE,
    JobKind.POST_WEEK,
    JobKind.POST_CHALLENGE,
    JobKind.MOVE_ROLE,
    JobKind.SYNC_ROLE,
)

_MOST_NAMED = 25
"""The post for a week or a challenge names this many at most. A season's podium has a smaller limit of its own."""


class PodiumRow(NamedTuple):
    place: int
    user_id: int | None
    name: str
    score: int


@dataclass(frozen=True, slots=True)
class Podium:
    rows: tuple[PodiumRow, ...]
    has_more: bool
    """If true, others, too many to name, share its last place."""

    @property
    def winner_ids(self) -> list[int]:
        return [row.user_id for row in self.rows if row.place == 1 and row.user_id]


@dataclass(frozen=True, slots=True)
class SeasonResult:
    podium: Podium
    number: int
    starting_chips: int


@dataclass(frozen=True, slots=True)
class SeasonUndone:
    began_at: int


@dataclass(frozen=True, slots=True)
class WeekResult:
    podium: Podium
    monday: int


@dataclass(frozen=True, slots=True)
class ChallengeResult:
    podium: Podium
    day: int


Story = Tournament | SeasonResult | SeasonUndone | WeekResult | ChallengeResult


def of_job(ctx: Context, job: Job) -> Story | None:
    """Return what a queued post tells, or None if it is no longer news."""
    match job.kind:
        case JobKind.POST_TOURNAMENT | JobKind.UPDATE_TOURNAMENT_POST:
            return _tournament(ctx, job.state["contest_id"], bool(job.state.get("is_result")))
        case JobKind.POST_SEASON:
            return _season(ctx, job.state["season"], job.state["chips"])
        case JobKind.POST_SEASON_UNDONE:
            return SeasonUndone(job.state["began_at"])
        case JobKind.POST_CHALLENGE:
            return _challenge(ctx, job.state["day"])
        case JobKind.POST_WEEK:
            return _week(ctx, job.state["week"])
    return _week(ctx, max(job.state.get("week", 0), days.week(ctx.now, ctx.settings.time_zone) - 7))


def is_worth_telling(story: Story) -> bool:
    """Return whether to post a story. A week or a challenge that nobody won is left out."""
    return isinstance(story, Tournament | SeasonResult | SeasonUndone) or bool(story.podium.rows)


def _tournament(ctx: Context, contest_id: int, is_result: bool) -> Tournament | None:
    contest = contests.load(ctx, contest_id)
    if contest is None or is_result != (contest.state is ContestState.OVER):  # An opening that is old news.
        return None
    if is_result and contest.is_called_off and not (contest.post_id or contest.entrants):  # Nobody had heard of it.
        return None
    return tournaments.describe(ctx, contest)


def _challenge(ctx: Context, day: int) -> ChallengeResult:
    """Return a day's podium, whose scores are the numbers of right answers."""
    leaders = challenges.top(ctx, day, _MOST_NAMED + 1)
    rows = tuple(PodiumRow(rank, one.user_id, one.name, one.right) for rank, one in leaders if rank <= boards.PODIUM)
    return ChallengeResult(Podium(rows[:_MOST_NAMED], len(rows) > _MOST_NAMED), day)


def _season(ctx: Context, number: int, chips: int) -> SeasonResult:
    winners = (won for won in boards.winners(ctx) if won.season == number)
    rows = tuple(PodiumRow(won.place, won.user_id, won.name, won.chips) for won in winners)
    return SeasonResult(Podium(rows, has_more=False), number, chips)


def _week(ctx: Context, monday: int) -> WeekResult:
    top = boards.top(ctx, Board.PROFIT, monday, _MOST_NAMED + 1)
    return WeekResult(_podium([(one.user_id, one.name, int(one.score)) for one in top if one.score > 0]), monday)


def _podium(best_first: Sequence[tuple[int, str, int]]) -> Podium:
    places = shared_ranks([score for _user_id, _name, score in best_first])
    placed = (PodiumRow(place, *row) for place, row in zip(places, best_first, strict=True))
    rows = tuple(row for row in placed if row.place <= boards.PODIUM)
    return Podium(rows[:_MOST_NAMED], len(rows) > _MOST_NAMED)


def setting_changed(ctx: Context, name: str) -> None:
    """Queue what a changed setting calls for: moving the champion's role, and watching for midnight."""
    if name == "champion_role" and (ctx.settings.champion_role or given_roles.champions(ctx) or given_roles.ended(ctx)):
        _queue(ctx, JobKind.MOVE_ROLE)
    if _follows_calendar(ctx) and not jobs.exists(ctx, JobKind.CALENDAR):
        _look_again(ctx, days.day(ctx.now, ctx.settings.time_zone))


def season_ended(ctx: Context, starting_chips: int) -> None:
    """Queue the announcement of a season's end. Call it in the transaction that records the winners."""
    if ctx.settings.usable("announcements"):
        _queue(ctx, JobKind.POST_SEASON, season=boards.last_season(ctx), chips=starting_chips, at=ctx.now)


def season_undone(ctx: Context, season: LogLine) -> None:
    """Queue the news that a season is undone, for the channel that was told of it, and stop telling of the season."""
    entry = season.entry
    for job in jobs.of_kind(ctx, JobKind.POST_SEASON):
        if job.state["at"] >= entry.at:
            jobs.delete(ctx, job)
    # An entry of an earlier release does not name its channel.
    if channel_id := int(entry.value or ctx.settings.usable("announcements")):
        _queue(ctx, JobKind.POST_SEASON_UNDONE, channel_id=channel_id, began_at=entry.at, entry_id=season.id)


def turn_calendar(ctx: Context, job: Job) -> Iterator[None]:
    """Queue the news of a day or a week that has ended.

    The job's `day` is the latest that the server has seen, so a change of time zone brings no midnight twice.
    """
    if not _follows_calendar(ctx):
        return
    seen, today = job.state["day"], days.day(ctx.now, ctx.settings.time_zone)
    monday, is_told = days.week(ctx.now, ctx.settings.time_zone), ctx.settings.usable("announcements")
    if seen < today and is_told:
        _queue_if_news(ctx, JobKind.POST_CHALLENGE, day=today - 1)
    if seen < monday and is_told:
        _queue_if_news(ctx, JobKind.POST_WEEK, week=monday - 7)
    if seen < monday and ctx.settings.usable("champion_role"):
        _queue(ctx, JobKind.MOVE_ROLE, week=monday - 7)
    _look_again(ctx, today if clock.is_impossible_day(today, seen) else max(seen, today))
    yield from ()  # A job of a single step is a generator too.


def _follows_calendar(ctx: Context) -> bool:
    return bool(ctx.settings.usable("announcements") or ctx.settings.usable("champion_role"))


def _look_again(ctx: Context, seen: int) -> None:
    """Queue the next look at the calendar, within the hour, since the time zone or the clock may change."""
    due_at = min(days.next_midnight(ctx.now, ctx.settings.time_zone), (ctx.now // days.HOUR + 1) * days.HOUR)
    jobs.add(ctx, JobKind.CALENDAR, {"day": seen}, closes=False, due_at=max(due_at, ctx.now + 1))


def _queue(ctx: Context, kind: JobKind, **state: int) -> Job:
    return jobs.add(ctx, kind, state, closes=False, due_at=0)


def _queue_if_news(ctx: Context, kind: JobKind, **state: int) -> None:
    """Queue a post only if it has something to tell, since only a few posts can go out each second."""
    job = _queue(ctx, kind, **state)
    if not ((story := of_job(ctx, job)) and is_worth_telling(story)):
        jobs.delete(ctx, job)
