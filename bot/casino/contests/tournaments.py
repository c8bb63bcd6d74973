"""Entering a tournament, and seeing how it stands. Its hands are solo hands, played in its own casino.

An admin starts a tournament, or calls it off.

A tournament's beginning and end, which are jobs. Each step is stored in the contest, so it happens once.

Who gets what at a tournament's end.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import NamedTuple

from bot.casino import achievements, confirmations, contest_casino, days
from bot.casino.achievements import Achievement
from bot.casino.amounts import in_digits, read_chips
from bot.casino.contests import escrow
from bot.casino.context import Context, Request, only_reads
from bot.casino.days import read_duration
from bot.casino.economy import limits, wallets
from bot.casino.economy.wallets import BetRange
from bot.casino.play import dealing
from bot.casino.refusals import Refusal
from bot.casino.settings import read_allowance
from bot.model import AdminAction, Contest, ContestKind, ContestState, Entrant, HouseAccount, LogEntry
from bot.store import boards, contests, jobs, ledger, log, rounds, shoes
from bot.store.boards import PODIUM
from bot.store.jobs import Job, JobKind
from bot.text.input_locale import InputLocale
from bot.text.messages import _

_SHOWN = 10


MOST_HANDS = 100

_SMALLEST_STACK, _LARGEST_STACK = 100, 10**9
_LONGEST = 30 * days.DAY


WEEK = 7 * days.DAY

_FIELD_FOR_HONOURS = 5


class RankedEntry(NamedTuple):
    rank: int
    """0 for one who is off the boards."""
    entry: Entrant


@dataclass(frozen=True, slots=True)
class Tournament:
    contest: Contest
    is_open: bool
    leaders: tuple[RankedEntry, ...]
    mine: RankedEntry | None = None
    bet_range: BetRange | None = None
    """If the member can bet now."""
    has_hand: bool = False


@only_reads
def show(ctx: Context, who: Request, contest_id: int | None = None) -> Tournament:
    """By default the server's latest."""
    contest = contest_casino.find_contest(ctx, contest_id) if contest_id else contests.latest_tournament(ctx)
    if contest is None:
        raise Refusal(_("This server has had no tournament yet. An admin can start one with /casino tournament."))
    entry, is_open = contests.entry_of(ctx, contest, who.user_id), contest.is_open(ctx.now)
    if entry is None:
        return Tournament(contest, is_open, leaders(ctx, contest))
    inside = contest_casino.enter(ctx, contest)
    has_hand = is_open and rounds.open_round(inside, who.user_id) is not None
    bet_range = wallets.bet_range(inside, who) if is_open and not has_hand and contest.has_hands_for(entry) else None
    is_ranked = not (entry.is_out or ctx.members.get(who.user_id).is_off_boards)
    mine = _ranked(ctx, contest, entry) if is_ranked else RankedEntry(0, entry)
    return Tournament(contest, is_open, leaders(ctx, contest), mine, bet_range, has_hand)


def enter(ctx: Context, who: Request, contest_id: int) -> Tournament:
    """Once. Pressing again only shows it."""
    contest = contest_casino.find_contest(ctx, contest_id)
    if contest.is_open(ctx.now) and not contests.entry_of(ctx, contest, who.user_id):
        escrow.check_allowed(ctx, who)
        if ctx.members.get(who.user_id).is_hidden:
            raise Refusal(_("An admin has taken you off the boards, so you could not win. They can put you back."))
        last_deletion_at = ctx.members.get(who.user_id).last_deletion_at
        if last_deletion_at >= contest.starts_at:
            raise Refusal(_("You deleted your data during this tournament, so you can enter only the next."))
        escrow.check_can_enter(ctx, who.user_id, who.name, contest.stake)
        escrow.take_stake(ctx, contest, who.user_id)
        contests.add_entry(ctx, contest, who.user_id, who.name)
        contests.save(ctx, contest)
    return show(ctx, who, contest_id)


def leaders(ctx: Context, contest: Contest) -> tuple[RankedEntry, ...]:
    """Equal scores share a rank."""
    if contest.is_called_off:
        return ()
    return tuple(_ranked(ctx, contest, entry) for entry in contests.ranked(ctx, contest, _SHOWN))


def _ranked(ctx: Context, contest: Contest, entry: Entrant) -> RankedEntry:
    return RankedEntry(entry.place or contests.rank_of(ctx, contest, entry), entry)


@dataclass(frozen=True, slots=True)
class TournamentOptions:
    """As typed. None is the default."""

    hands: int | None = None
    stack: str | None = None
    max_bet: str | None = None
    end: str | None = None
    stake: str | None = None
    prize: str | None = None
    weekly: bool = False


@dataclass(frozen=True, slots=True)
class TournamentPrompt:
    """A tournament to start, or else the one that stands in its way, to be called off."""

    contest: Contest
    confirmation_id: int

    @property
    def is_new(self) -> bool:
        return not self.contest.id


def propose(ctx: Context, who: Request, options: TournamentOptions) -> TournamentPrompt:
    if current := _current(ctx):
        return TournamentPrompt(current, confirmations.propose(ctx, who, "call off", contest_id=current.id))
    return TournamentPrompt(
        _planned(ctx, who, options), confirmations.propose(ctx, who, "tournament", **asdict(options))
    )


def start(ctx: Context, who: Request, confirmation_id: int) -> Contest:
    options = TournamentOptions(**confirmations.take(ctx, who, "tournament", confirmation_id))
    if _current(ctx):
        raise Refusal(_("Another tournament has begun meanwhile. Run /casino tournament again to see it."))
    contest = _planned(ctx, who, options)
    begin(ctx, contest)
    ctx.members.keep_name(who.user_id, who.name)
    log.add(ctx, LogEntry(ctx.now, who.user_id, AdminAction.TOURNAMENT, amount=contest.prize))
    return contest


def call_off(ctx: Context, who: Request, confirmation_id: int) -> None:
    """Every stake goes back, and a weekly one does not come again."""
    contest = contest_casino.find_contest(ctx, confirmations.take(ctx, who, "call off", confirmation_id)["contest_id"])
    if contest.state is ContestState.RUNNING:
        contest = replace(contest, state=ContestState.ENDING, is_called_off=True)
        jobs.add(ctx, JobKind.END_TOURNAMENT, {"contest_id": contest.id}, closes=False, due_at=0)
    elif not contest.is_weekly:
        raise Refusal(_("That tournament has ended already, so nothing was called off."))
    contests.save(ctx, replace(contest, is_weekly=False))
    ctx.members.keep_name(who.user_id, who.name)
    log.add(ctx, LogEntry(ctx.now, who.user_id, AdminAction.CALL_OFF))


def _current(ctx: Context) -> Contest | None:
    latest = contests.latest_tournament(ctx)
    return latest if latest and (latest.state is not ContestState.OVER or latest.is_weekly) else None


def _planned(ctx: Context, who: Request, options: TournamentOptions) -> Contest:
    escrow.check_allowed(ctx, who)
    spelling = who.spelling(ctx.settings)
    stack = read_chips(options.stack or "1000", _LARGEST_STACK, spelling)
    if stack < _SMALLEST_STACK:
        raise Refusal(_("A stack is at least {least} chips. Choose more.", least=_SMALLEST_STACK))
    min_bet = stack // 100
    max_bet = read_chips(options.max_bet, spelling=spelling) if options.max_bet else stack // 4
    if not min_bet <= max_bet <= stack:
        raise Refusal(_("The largest bet is from {least} to the stack of {stack}.", least=min_bet, stack=stack))
    seconds, longest = read_duration(options.end or "1 week", spelling), WEEK if options.weekly else _LONGEST
    if not 0 < seconds <= longest:
        raise Refusal(_("A tournament lasts up to 30 days, and a weekly one up to 7. Choose an earlier end."))
    stake = _chips_or_none(options.stake, 0, spelling)
    prize = _chips_or_none(options.prize, ctx.settings.starting_chips, spelling)
    if stake:
        escrow.check_stakes_allowed(ctx)
        limits.check_size(ctx, stake)
    return Contest(
        casino_id=ctx.casino_id,
        kind=ContestKind.TOURNAMENT,
        state=ContestState.RUNNING,
        rules=ctx.settings.rules.full_text,
        hands=min(options.hands or 20, MOST_HANDS),
        stack=stack,
        min_bet=min_bet,
        max_bet=max_bet,
        stake=stake,
        prize=prize,
        most_gained=ctx.settings.gifts,
        channel_id=who.channels[0],
        language=who.shared_language,
        starts_at=ctx.now,
        ends_at=ctx.now + seconds,
        is_weekly=options.weekly,
    )


def _chips_or_none(text: str | None, default: int, spelling: InputLocale) -> int:
    return default if text is None else read_allowance(in_digits(text.strip(), spelling))


def begin(ctx: Context, contest: Contest) -> None:
    contest.pot = contest.prize
    ledger.transfer(ctx, contest.prize, HouseAccount.PRIZES, HouseAccount.ESCROW)
    contests.add(ctx, contest)
    contest_casino.create(ctx, contest)
    jobs.add(ctx, JobKind.END_TOURNAMENT, {"contest_id": contest.id}, closes=False, due_at=contest.ends_at)
    _announce(ctx, contest)


def end_tournament(ctx: Context, job: Job) -> Iterator[None]:
    if contest := contests.load(ctx, job.state["contest_id"]):
        yield from wind_up(ctx, contest)
        if contest.is_weekly:
            jobs.add(ctx, JobKind.REPEAT_TOURNAMENT, job.state, closes=False, due_at=contest.starts_at + WEEK)


def repeat_tournament(ctx: Context, job: Job) -> Iterator[None]:
    """At the same time of the week, under the rules of the day. Weeks that the bot missed are left out."""
    last = contests.load(ctx, job.state["contest_id"])
    if not (last and last.is_weekly):
        return
    starts_at = last.starts_at + (ctx.now - last.starts_at) // WEEK * WEEK
    ends_at = starts_at + last.ends_at - last.starts_at
    if ctx.now >= ends_at or not ctx.settings.contests or (ctx.casino and ctx.casino.is_left):
        jobs.add(ctx, JobKind.REPEAT_TOURNAMENT, job.state, closes=False, due_at=starts_at + WEEK)
        return
    contests.save(ctx, replace(last, is_weekly=False))
    fresh = replace(
        last, state=ContestState.RUNNING, starts_at=starts_at, ends_at=ends_at, is_called_off=False, entrants=0
    )
    gifts = ctx.settings.gifts
    begin(ctx, replace(fresh, rules=ctx.settings.rules.full_text, most_gained=gifts, stake=last.stake if gifts else 0))
    yield from ()  # A job of a single step is a generator too.


def wind_up(ctx: Context, contest: Contest) -> Iterator[None]:
    inside = contest_casino.enter(ctx, contest)
    if contest.state is ContestState.RUNNING:
        contest.state = ContestState.ENDING
        contests.save(ctx, contest)
    if contest.state is ContestState.ENDING:
        while stored := rounds.any_staked(inside):
            dealing.force(inside, stored, [0])
            yield
        while shoes.retire_some(inside):  # So that every entrant has their receipts.
            yield
        _decide(ctx, contest)
        contest.state = ContestState.PAYING
        contests.save(ctx, contest)
        yield
    if contest.state is ContestState.PAYING:
        while entry := contests.next_owed(ctx, contest):
            escrow.pay(ctx, contest, entry)
            _honour(ctx, contest, entry)
            contests.save(ctx, contest)
            yield
        escrow.close(ctx, contest)
        _announce(ctx, contest)


def _decide(ctx: Context, contest: Contest) -> None:
    contests.rule_out(ctx, contest)
    awards = [] if contest.is_called_off else list(share_out(contest, contests.ranked(ctx, contest)))
    if awards:
        contests.owe(
            ctx, ((place, from_house, from_stakes, entry.id) for entry, place, from_house, from_stakes in awards)
        )
    else:
        contests.owe_stakes_back(ctx, contest)


def _honour(ctx: Context, contest: Contest, entry: Entrant) -> None:
    if entry.user_id and entry.place and entry.played and contest.entrants >= _FIELD_FOR_HONOURS:
        if entry.place <= boards.PODIUM:
            achievements.award(ctx, entry.user_id, Achievement.PODIUM)
        if entry.place == 1:
            achievements.award(ctx, entry.user_id, Achievement.CHAMPION)


def _announce(ctx: Context, contest: Contest) -> None:
    state = {"contest_id": contest.id, "is_result": contest.state is ContestState.OVER}
    jobs.add(ctx, JobKind.POST_TOURNAMENT, {name: int(value) for name, value in state.items()}, closes=False, due_at=0)


class Award(NamedTuple):
    entry: Entrant
    place: int
    from_house: int
    from_stakes: int


def percentages(entrants: int) -> tuple[int, ...]:
    """By place."""
    if entrants >= 6:
        return 50, 30, 20
    return (70, 30) if entrants >= 3 else (100,)


def share_out(contest: Contest, ranked: Iterable[Entrant]) -> Iterator[Award]:
    """Equal scores share their places' prizes. What is over the most that one may gain goes down to the next place."""
    shares = percentages(contest.entrants)
    house, stakes = _by_place(contest.prize, shares), _by_place(contest.stake * contest.entrants, shares)
    ahead = passed_down = 0
    for _score, equals in groupby(ranked, lambda entry: entry.score):
        if ahead >= PODIUM and not passed_down:
            return
        tied = list(equals)
        places = slice(ahead, ahead + len(tied))
        due = sum(stakes[places]) + passed_down
        allowed = min(due, len(tied) * (contest.stake + contest.most_gained))
        in_all, from_stakes = _evenly(sum(house[places]) + allowed, len(tied)), _evenly(allowed, len(tied))
        for entry, won, staked in zip(tied, in_all, from_stakes, strict=True):
            yield Award(entry, ahead + 1, won - staked, staked)
        ahead, passed_down = ahead + len(tied), due - allowed


def _by_place(chips: int, shares: tuple[int, ...]) -> list[int]:
    lower = [chips * share // 100 for share in shares[1:]]
    return [chips - sum(lower), *lower]


def _evenly(chips: int, count: int) -> list[int]:
    """The odd chips go to those who entered first."""
    each, odd = divmod(chips, count)
    return [each + 1] * odd + [each] * (count - odd)
