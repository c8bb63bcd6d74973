"""This module runs a tournament's calendar: its start, its end with the payout, and its return a week later.

Each is a job. Every step is short and is stored in the contest, so it happens once however often the bot is stopped.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, timedelta, tzinfo
from itertools import groupby

from bot.casino import achievements, contest_casino, days
from bot.casino.achievements import Achievement
from bot.casino.contests import escrow, standings
from bot.casino.contests.prizes import Pot
from bot.casino.context import Context
from bot.casino.play import dealing
from bot.model import Contest, ContestKind, ContestState, Entrant, HouseAccount, shared_ranks
from bot.store import contests, guilds, jobs, ledger, rounds, shoes
from bot.store.boards import PODIUM
from bot.store.jobs import Job, JobKind

WEEK = 7 * days.DAY

_FINISHERS_FOR_ACHIEVEMENTS = 5
_MOST_CHECKED = 100  # Each takes a request to Discord, and the prizes wait for them all.


@dataclass(frozen=True, slots=True)
class Terms:
    """The terms are what an admin chooses for a tournament. Each field is also one of a `Contest`."""

    hands: int
    stack: int
    min_bet: int
    max_bet: int
    stake: int
    prize: int
    starts_at: int
    ends_at: int
    channel_id: int
    is_channel_chosen: bool
    language: str
    role_id: int | None
    notify_role_id: int | None

    def weeks_later(self, weeks: int, zone: tzinfo) -> "Terms":
        """Return the same terms some weeks later, at the same local hours."""
        return replace(
            self, starts_at=add_weeks(self.starts_at, weeks, zone), ends_at=add_weeks(self.ends_at, weeks, zone)
        )


def add_weeks(moment: int, weeks: int, zone: tzinfo) -> int:
    """Return the same local weekday and hour some weeks later, whatever summer time does in between."""
    return int((datetime.fromtimestamp(moment, zone) + timedelta(weeks=weeks)).timestamp()) if weeks else moment


def weekly_terms(contest: Contest) -> Terms:
    """Return the terms that a tournament repeats on, which are its own unless others are stored.

    Their times are those of the first week on these terms, so neither a moved end nor a skipped hour carries over.
    """
    if contest.weekly_terms:
        return Terms(**json.loads(contest.weekly_terms))
    return Terms(**{field.name: getattr(contest, field.name) for field in fields(Terms)})


def repeat_on(contest: Contest, terms: Terms) -> None:
    """Make a tournament weekly, on these terms."""
    contest.is_weekly, contest.weekly_terms = True, json.dumps(asdict(terms))


def next_terms(ctx: Context, contest: Contest) -> Terms:
    """Return the terms and times of the tournament that follows a weekly one, leaving out weeks that are over."""
    first, zone = weekly_terms(contest), ctx.settings.time_zone
    weeks = 0 if first.starts_at > contest.starts_at else (contest.starts_at + days.DAY - first.starts_at) // WEEK + 1
    weeks = max(weeks, (ctx.now - first.ends_at) // WEEK - 1)
    while first.weeks_later(weeks, zone).ends_at <= ctx.now:
        weeks += 1
    return first.weeks_later(weeks, zone)


def draft(ctx: Context, terms: Terms) -> Contest:
    """Return a tournament on these terms and the server's present rules, without storing it."""
    return Contest(
        casino_id=ctx.casino_id,
        kind=ContestKind.TOURNAMENT,
        state=ContestState.SCHEDULED if terms.starts_at > ctx.now else ContestState.RUNNING,
        rules=ctx.settings.rules.full_text,
        most_gained=ctx.settings.gifts,
        **asdict(terms if ctx.settings.gifts else replace(terms, stake=0)),
    )


def create(ctx: Context, contest: Contest) -> None:
    """Store a tournament, put its prize in escrow, and queue its start and its end."""
    contest.pot = contest.prize
    ledger.transfer(ctx, contest.prize, HouseAccount.PRIZES, HouseAccount.ESCROW)
    contests.add(ctx, contest)
    contest_casino.create(ctx, contest)
    _queue(ctx, JobKind.END_TOURNAMENT, contest, contest.ends_at)
    if contest.state is ContestState.SCHEDULED:
        _queue(ctx, JobKind.START_TOURNAMENT, contest, contest.starts_at)
    else:
        _announce(ctx, contest)


def reschedule(ctx: Context, kind: JobKind, contest: Contest, due_at: int) -> None:
    """Move a tournament's waiting job of this kind, if it has one, to another time."""
    for job in jobs.of_kind(ctx, kind):
        if job.state["contest_id"] == contest.id:
            jobs.save(ctx, replace(job, due_at=due_at))


def start_tournament(ctx: Context, job: Job) -> Iterator[None]:
    """Open a tournament that was given a later start."""
    contest = contests.load(ctx, job.state["contest_id"])
    if contest and contest.state is ContestState.SCHEDULED:
        contest.state = ContestState.RUNNING
        contests.save(ctx, contest)
        _announce(ctx, contest)
    yield from ()  # A job of a single step is a generator too.


def end_tournament(ctx: Context, job: Job) -> Iterator[None]:
    """End a tournament and, if it is weekly, queue the next.

    So that nobody wins who has left the server, the job hands over to the Discord front end before it decides the
    places. That asks about `likely_winners`, and calls `resume_ending`.
    """
    contest = contests.load(ctx, job.state["contest_id"])
    if contest and contest.is_open(ctx.now):  # Its end was moved after this job had been picked up.
        _queue(ctx, JobKind.END_TOURNAMENT, contest, contest.ends_at)
    elif contest:
        yield from _stop_play(ctx, contest)
        if not job.state.get("is_checked") and guilds.has_bot(ctx) and likely_winners(ctx, contest.id):
            _queue(ctx, JobKind.CHECK_WINNERS, contest, 0)
            return
        yield from wind_up(ctx, contest)
        if contest.is_weekly:
            _queue(ctx, JobKind.REPEAT_TOURNAMENT, contest, next_terms(ctx, contest).starts_at)


def likely_winners(ctx: Context, contest_id: int) -> list[int]:
    """Return the members who would get a place, while a tournament's places are yet to be decided."""
    contest = contests.load(ctx, contest_id)
    if contest is None or contest.is_called_off or contest.placed is not None:
        return []
    leaders = contests.ranked(ctx, contest, _MOST_CHECKED, standings.first_id_too_new(ctx, contest))
    pot, places = Pot.of(contest, len(leaders)), shared_ranks(entry.final_stack for entry in leaders)
    placed = (entry for place, entry in zip(places, leaders, strict=True) if pot.has_place(place - 1))
    return [entry.user_id for entry in placed if entry.user_id]


def resume_ending(ctx: Context, contest_id: int) -> None:
    """Queue the rest of a tournament's end, now that its likely winners have been asked about."""
    jobs.add(ctx, JobKind.END_TOURNAMENT, {"contest_id": contest_id, "is_checked": 1}, closes=False, due_at=0)


def repeat_tournament(ctx: Context, job: Job) -> Iterator[None]:
    """Begin the next of a weekly tournament, under the rules of the day."""
    last = contests.load(ctx, job.state["contest_id"])
    if not (last and last.is_weekly):
        return
    terms = next_terms(ctx, last)
    if ctx.now < terms.starts_at:
        _queue(ctx, JobKind.REPEAT_TOURNAMENT, last, terms.starts_at)
    elif not ctx.settings.contests or (ctx.casino and ctx.casino.is_left):
        _queue(ctx, JobKind.REPEAT_TOURNAMENT, last, terms.ends_at)
    else:
        contest = draft(ctx, terms)
        repeat_on(contest, weekly_terms(last))
        contests.save(ctx, replace(last, is_weekly=False))
        create(ctx, contest)
    yield from ()


def wind_up(ctx: Context, contest: Contest) -> Iterator[None]:
    """Settle a tournament's open hands, decide its places, and pay them."""
    yield from _stop_play(ctx, contest)
    if contest.state is ContestState.ENDING:
        yield from _decide(ctx, contest)
        contest.state = ContestState.PAYING
        contests.save(ctx, contest)
        yield
    if contest.state is ContestState.PAYING:
        has_field = contests.count_finishers(ctx, contest, _FINISHERS_FOR_ACHIEVEMENTS) == _FINISHERS_FOR_ACHIEVEMENTS
        while entry := contests.next_owed(ctx, contest):
            escrow.pay(ctx, contest, entry)
            if has_field:
                _award_achievements(ctx, entry)
            contests.save(ctx, contest)
            yield
        escrow.close(ctx, contest)
        _announce(ctx, contest)


def _stop_play(ctx: Context, contest: Contest) -> Iterator[None]:
    """Close a tournament to bets, and settle its open hands."""
    inside = contest_casino.enter(ctx, contest)
    if contest.state in (ContestState.SCHEDULED, ContestState.RUNNING):
        contest.state = ContestState.ENDING
        contests.save(ctx, contest)
    if contest.state is ContestState.ENDING:
        while stored := rounds.any_staked(inside):
            dealing.force(inside, stored, [0])
            yield
        while shoes.retire_some(inside):  # So that every entrant has their receipts.
            yield


def _decide(ctx: Context, contest: Contest) -> Iterator[None]:
    """Note what each entrant is owed, a batch at a step."""
    if contest.placed is None:
        while contests.rule_out_some(ctx, contest, standings.first_id_too_new(ctx, contest)):
            yield
        contest.placed = 0  # From here on, nothing changes who is ranked.
        contests.save(ctx, contest)
    pot = Pot.of(contest, contests.count_finishers(ctx, contest, PODIUM))
    while not contest.is_called_off and _place_some(ctx, contest, pot):
        yield
    # Stakes are left if nobody finished, or if the cap on gifts let the finishers take no more.
    unplaced = contest.entrants - contest.placed
    refund = pot.stakes_left(contest.placed) // unplaced if unplaced else 0
    while refund and contests.refund_some(ctx, contest, refund):
        yield


def _place_some(ctx: Context, contest: Contest, pot: Pot) -> bool:
    """Give the next batch of finishers their places and prizes, and return whether there may be more to place."""
    assert contest.placed is not None
    before = contest.placed
    for stack, equals in groupby(contests.next_to_place(ctx, contest), lambda entry: entry.final_stack):
        # Only the batch's first stack can have been begun in the batch before.
        ahead = contest.placed if contest.placed > before else contests.count_with_stack(ctx, contest, ">", stack)
        tied = contests.count_with_stack(ctx, contest, "=", stack)
        if not pot.has_place(ahead):
            break
        for entry in equals:
            entry.from_house, entry.from_stakes = pot.prize(ahead, tied, contest.placed - ahead)
            entry.place, entry.is_owed = ahead + 1, True
            contests.save_entry(ctx, entry)
            contest.placed += 1
    contests.save(ctx, contest)
    return contest.placed > before


def _award_achievements(ctx: Context, entry: Entrant) -> None:
    if entry.user_id and entry.place and entry.played:
        if entry.place <= PODIUM:
            achievements.award(ctx, entry.user_id, Achievement.PODIUM)
        if entry.place == 1:
            achievements.award(ctx, entry.user_id, Achievement.CHAMPION)


def _announce(ctx: Context, contest: Contest) -> None:
    state = {"contest_id": contest.id, "is_result": int(contest.state is ContestState.OVER)}
    jobs.add(ctx, JobKind.POST_TOURNAMENT, state, closes=False, due_at=0)


def _queue(ctx: Context, kind: JobKind, contest: Contest, due_at: int) -> None:
    jobs.add(ctx, kind, {"contest_id": contest.id}, closes=False, due_at=due_at)
