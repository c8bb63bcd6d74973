"""This module holds what members and admins do with a tournament: look at it, enter it, start it, and change it.

Its hands are solo hands, played in its own casino.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from enum import Enum, auto

from bot.casino import confirmations, contest_casino, days, staff_log
from bot.casino.amounts import in_digits, read_chips
from bot.casino.contests import escrow, schedule, standings
from bot.casino.contests.schedule import WEEK, Terms
from bot.casino.contests.standings import RankedEntry, Standings
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, wallets
from bot.casino.economy.wallets import BetRange
from bot.casino.refusals import Refusal
from bot.casino.settings import read_allowance
from bot.casino.times import read_time
from bot.model import AdminAction, Contest, ContestState, LogEntry
from bot.store import contests, rounds
from bot.store.jobs import JobKind
from bot.text.formats import role, when
from bot.text.messages import _

MOST_HANDS = 100

_SMALLEST_STACK, _LARGEST_STACK = 100, 10**9
_LONGEST = 30 * days.DAY
_NOTICE = 10 * days.MINUTE
"""An end is never moved closer than this, so that nobody can stop the game at the moment when they lead."""


@dataclass(frozen=True, slots=True)
class Tournament:
    """This is a tournament as everyone sees it and, from `mine` on, as one entrant does."""

    contest: Contest
    is_open: bool
    standings: Standings
    next_starts_at: int | None
    mine: RankedEntry | None = None
    can_win: bool = True
    bet_range: BetRange | None = None
    """This is set if the member can bet now."""
    commitment: str | None = None
    """This is the hash of the shuffle that their next hand is dealt from."""
    has_hand: bool = False

    @property
    def leaders(self) -> tuple[RankedEntry, ...]:
        return self.standings.leaders


@dataclass(frozen=True, slots=True)
class TournamentOptions:
    """These are the options of /casino tournament as they were typed. One that was left out is None."""

    hands: int | None = None
    stack: str | None = None
    max_bet: str | None = None
    end: str | None = None
    stake: str | None = None
    prize: str | None = None
    weekly: bool | None = None
    start: str | None = None
    role_id: int | None = None
    notify_role_id: int | None = None
    channel_id: int | None = None


class Change(Enum):
    """A change is what /casino tournament asks its admin to confirm."""

    START = auto()
    MOVE_END = auto()
    NEXT_WEEK = auto()
    STOP_REPEATING = auto()
    CALL_OFF = auto()


@dataclass(frozen=True, slots=True)
class TournamentPrompt:
    change: Change
    contest: Contest
    """This is the tournament as the change would make it, or else the one that would be called off."""
    confirmation_id: int

    @property
    def is_new(self) -> bool:
        return self.change is Change.START


def describe(ctx: Context, contest: Contest) -> Tournament:
    """Return a tournament as everyone sees it."""
    next_starts_at = schedule.next_terms(ctx, contest).starts_at if contest.is_weekly else None
    return Tournament(contest, contest.is_open(ctx.now), standings.read(ctx, contest), next_starts_at)


@only_reads
def show(ctx: Context, who: Request, contest_id: int | None = None) -> Tournament:
    """Return a tournament, by default the server's latest, as this member sees it."""
    contest = contest_casino.find_contest(ctx, contest_id) if contest_id else contests.latest_tournament(ctx)
    if contest is None:
        raise Refusal(_("This server has had no tournament yet. An admin can start one with /casino tournament."))
    tournament, entry = describe(ctx, contest), contests.entry_of(ctx, contest, who.user_id)
    if entry is None:
        return tournament
    inside = contest_casino.enter(ctx, contest)
    has_hand = tournament.is_open and rounds.open_round(inside, who.user_id) is not None
    can_bet = tournament.is_open and not has_hand and contest.has_hands_for(entry)
    return replace(
        tournament,
        mine=standings.rank(ctx, contest, entry),
        can_win=standings.can_win(ctx, contest, entry),
        bet_range=wallets.bet_range(inside, who) if can_bet else None,
        commitment=inside.next_commitment(who.user_id) if can_bet else None,
        has_hand=has_hand,
    )


def enter(
    ctx: Context, who: Request, contest_id: int, role_ids: Collection[int] = (), *, asks_first: bool = False
) -> Tournament:
    """Enter a member who has these roles, in any channel, and commit to their shuffle. Nobody pays twice.

    With `asks_first`, a stake of most of their chips is refused with `LargeBet`.
    """
    contest = contest_casino.find_contest(ctx, contest_id)
    if contest.is_open(ctx.now):
        if not contests.entry_of(ctx, contest, who.user_id):
            _check_may_enter(ctx, who, contest, role_ids)
            if asks_first:
                escrow.check_not_large(ctx, who.user_id, contest.stake)
            escrow.take_stake(ctx, contest, who.user_id)
            contests.add_entry(ctx, contest, who.user_id, who.name)
            contests.save(ctx, contest)
            contest_casino.queue_post_update(ctx, contest)
        contest_casino.enter(ctx, contest).commit_next_shoe(who.user_id)
    return show(ctx, who, contest_id)


def _check_may_enter(ctx: Context, who: Request, contest: Contest, role_ids: Collection[int]) -> None:
    escrow.check_allowed(ctx)
    member = ctx.members.get(who.user_id)
    if contest.role_id and contest.role_id not in role_ids:
        raise Refusal(_("This tournament is for members with {role}. Ask an admin for it.", role=role(contest.role_id)))
    if member.is_hidden:
        raise Refusal(_("An admin has taken you off the boards, so you could not win. They can put you back."))
    if member.last_deletion_at >= contest.starts_at:
        raise Refusal(_("You deleted your data during this tournament, so you can enter only the next."))
    if contest.prize:
        limits.check_account_age(ctx, who.user_id)
    escrow.check_can_enter(ctx, who.user_id, who.name, contest.stake)


def propose(ctx: Context, who: Request, options: TournamentOptions) -> TournamentPrompt:
    """Work out what an admin's options ask for, and return it for them to confirm.

    If the server has a tournament, an end alone moves its end, other options change next week's, and none calls it off.
    """
    current = _current(ctx)
    if current is None:
        return _propose_start(ctx, who, options)
    if options.end and options == TournamentOptions(end=options.end) and _is_ahead_of_end(ctx, current):
        ends_at = read_time(ctx, who, options.end, max(ctx.now, current.starts_at))
        _check_new_end(ctx, current, ends_at, ctx.now)
        asked = confirmations.propose(ctx, who, "change", contest_id=current.id, ends_at=ends_at, asked_at=ctx.now)
        return TournamentPrompt(Change.MOVE_END, replace(current, ends_at=ends_at), asked)
    if current.is_weekly and options.weekly is False:
        asked = confirmations.propose(ctx, who, "change", contest_id=current.id)
        return TournamentPrompt(Change.STOP_REPEATING, current, asked)
    if options.weekly or (current.is_weekly and options != TournamentOptions()):
        terms = _next_weeks_terms(ctx, who, options, current)
        asked = confirmations.propose(ctx, who, "change", contest_id=current.id, terms=asdict(terms))
        return TournamentPrompt(Change.NEXT_WEEK, replace(schedule.draft(ctx, terms), is_weekly=True), asked)
    shown = schedule.draft(ctx, schedule.next_terms(ctx, current)) if current.state is ContestState.OVER else current
    asked = confirmations.propose(ctx, who, "call off", contest_id=current.id)
    return TournamentPrompt(Change.CALL_OFF, replace(shown, is_weekly=current.is_weekly), asked)


def start(ctx: Context, who: Request, confirmation_id: int) -> Contest:
    """Start or schedule the tournament that an admin has confirmed, with the times that they were shown."""
    details = confirmations.take(ctx, who, "tournament", confirmation_id)
    if "terms" not in details or details["terms"]["ends_at"] <= ctx.now:
        raise Refusal(_("That confirmation is used, has expired, or is not yours. Run the command again."))
    if _current(ctx):
        raise Refusal(_("Another tournament has begun meanwhile. Run /casino tournament again to see it."))
    terms = Terms(**details["terms"])
    _check_terms(ctx, terms)
    contest = schedule.draft(ctx, replace(terms, starts_at=max(terms.starts_at, ctx.now)))
    if details["is_weekly"]:
        schedule.repeat_on(contest, terms)
    schedule.create(ctx, contest)
    _log(ctx, who, AdminAction.TOURNAMENT, contest.prize)
    return contest


def change(ctx: Context, who: Request, confirmation_id: int) -> Tournament:
    """Move the end, change next week's terms, or stop the repeats, as an admin has confirmed."""
    details = confirmations.take(ctx, who, "change", confirmation_id)
    contest = _current(ctx)
    if (
        not contest
        or contest.id != details["contest_id"]
        or ("ends_at" in details and not _is_ahead_of_end(ctx, contest))
    ):
        raise Refusal(_("That tournament has ended meanwhile. Run /casino tournament again."))
    if "ends_at" in details:
        _check_new_end(ctx, contest, details["ends_at"], details["asked_at"])
        if contest.is_weekly:  # The following weeks keep the usual end.
            schedule.repeat_on(contest, schedule.weekly_terms(contest))
        # Waiting with the confirmation must not shorten the entrants' notice.
        contest.ends_at = max(details["ends_at"], min(contest.ends_at, ctx.now + _NOTICE))
        schedule.reschedule(ctx, JobKind.END_TOURNAMENT, contest, contest.ends_at)
    elif "terms" in details:
        terms = Terms(**details["terms"])
        schedule.repeat_on(contest, terms)
        schedule.reschedule(ctx, JobKind.REPEAT_TOURNAMENT, contest, terms.starts_at)
    else:
        contest.is_weekly = False
    contests.save(ctx, contest)
    contest_casino.queue_post_update(ctx, contest)
    _log(ctx, who, AdminAction.CHANGE_TOURNAMENT)
    return describe(ctx, contest)


def call_off(ctx: Context, who: Request, confirmation_id: int) -> None:
    """Call a tournament off. Every stake goes back, and a weekly one does not come again."""
    contest = contest_casino.find_contest(ctx, confirmations.take(ctx, who, "call off", confirmation_id)["contest_id"])
    if contest.state in (ContestState.SCHEDULED, ContestState.RUNNING):
        contest = replace(contest, state=ContestState.ENDING, is_called_off=True)
        contest.starts_at = min(contest.starts_at, ctx.now)
        schedule.reschedule(ctx, JobKind.END_TOURNAMENT, contest, 0)
    elif not contest.is_weekly:
        raise Refusal(_("That tournament has ended already, so nothing was called off."))
    contests.save(ctx, replace(contest, is_weekly=False))
    _log(ctx, who, AdminAction.CALL_OFF)


def _current(ctx: Context) -> Contest | None:
    """Return the server's tournament, unless it is over and does not come again."""
    latest = contests.latest_tournament(ctx)
    return latest if latest and (latest.state is not ContestState.OVER or latest.is_weekly) else None


def _is_ahead_of_end(ctx: Context, contest: Contest) -> bool:
    return contest.state is ContestState.SCHEDULED or contest.is_open(ctx.now)


def _log(ctx: Context, who: Request, action: AdminAction, amount: int | None = None) -> None:
    ctx.members.keep_name(who.user_id, who.name)
    staff_log.log_entry(ctx, LogEntry(ctx.now, who.user_id, action, amount=amount))


def _propose_start(ctx: Context, who: Request, options: TournamentOptions) -> TournamentPrompt:
    defaults = Terms(
        hands=20,
        stack=1000,
        min_bet=10,
        max_bet=250,
        stake=0,
        prize=ctx.settings.starting_chips,
        starts_at=ctx.now,
        ends_at=ctx.now + WEEK,
        channel_id=who.channels[0],
        is_channel_chosen=False,
        language=who.shared_language,
        role_id=None,
        notify_role_id=None,
    )
    is_weekly = bool(options.weekly)
    terms = _read_times(ctx, who, options, _read_terms(ctx, who, options, defaults), ctx.now, is_weekly=is_weekly)
    asked = confirmations.propose(ctx, who, "tournament", terms=asdict(terms), is_weekly=is_weekly)
    return TournamentPrompt(Change.START, replace(schedule.draft(ctx, terms), is_weekly=is_weekly), asked)


def _next_weeks_terms(ctx: Context, who: Request, options: TournamentOptions, current: Contest) -> Terms:
    terms = _read_terms(ctx, who, options, schedule.next_terms(ctx, current))
    return _read_times(ctx, who, options, terms, max(ctx.now, current.ends_at), is_weekly=True)


def _read_terms(ctx: Context, who: Request, options: TournamentOptions, terms: Terms) -> Terms:
    """Return the terms with what the options change in them, apart from the times."""
    locale = who.input_locale(ctx.settings)

    def chips(text: str | None, default: int) -> int:
        return default if text is None else read_allowance(in_digits(text.strip(), locale))

    def chosen_role(role_id: int | None, default: int | None) -> int | None:
        return None if role_id == who.guild_id else role_id or default  # The role @everyone stands for none.

    if options.stack:
        stack = read_chips(options.stack, _LARGEST_STACK, locale)
        terms = replace(terms, stack=stack, min_bet=stack // 100, max_bet=stack // 4)
    terms = replace(
        terms,
        hands=min(options.hands or terms.hands, MOST_HANDS),
        max_bet=read_chips(options.max_bet, input_locale=locale) if options.max_bet else terms.max_bet,
        stake=chips(options.stake, terms.stake if ctx.settings.gifts else 0),
        prize=chips(options.prize, terms.prize),
        channel_id=options.channel_id or terms.channel_id,
        is_channel_chosen=bool(options.channel_id or terms.is_channel_chosen),
        role_id=chosen_role(options.role_id, terms.role_id),
        notify_role_id=chosen_role(options.notify_role_id, terms.notify_role_id),
    )
    _check_terms(ctx, terms)
    return terms


def _check_terms(ctx: Context, terms: Terms) -> None:
    escrow.check_allowed(ctx)
    if terms.stack < _SMALLEST_STACK:
        raise Refusal(_("A stack is at least {least} chips. Choose more.", least=_SMALLEST_STACK))
    if not terms.min_bet <= terms.max_bet <= terms.stack:
        raise Refusal(
            _("The largest bet is from {least} to the stack of {stack}.", least=terms.min_bet, stack=terms.stack)
        )
    if terms.stake:
        escrow.check_stakes_allowed(ctx)
        limits.check_size(ctx, terms.stake)


def _read_times(
    ctx: Context, who: Request, options: TournamentOptions, terms: Terms, earliest: int, *, is_weekly: bool
) -> Terms:
    """Return the terms with the start and end that the options give. A new start alone keeps the length."""
    starts_at = terms.starts_at
    if options.start:
        starts_at = read_time(ctx, who, options.start, earliest)
        if starts_at == schedule.add_weeks(earliest, 1, ctx.settings.time_zone) and earliest > ctx.now:
            starts_at = earliest  # The admin named the very hour at which this week's ends.
        if not earliest <= starts_at <= earliest + _LONGEST:
            raise Refusal(_("Choose a start within 30 days. The earliest is {when}.", when=when(earliest)))
    ends_at = (
        read_time(ctx, who, options.end, starts_at) if options.end else starts_at + terms.ends_at - terms.starts_at
    )
    week_later = schedule.add_weeks(starts_at, 1, ctx.settings.time_zone)
    if is_weekly and ends_at == starts_at + WEEK:
        ends_at = week_later
    if not starts_at < ends_at <= (week_later if is_weekly else starts_at + _LONGEST):
        raise Refusal(_("A tournament ends after its start, and within 30 days, or 7 if it is weekly."))
    return replace(terms, starts_at=starts_at, ends_at=ends_at)


def _check_new_end(ctx: Context, contest: Contest, ends_at: int, asked_at: int) -> None:
    earliest = min(max(asked_at, contest.starts_at) + _NOTICE, contest.ends_at)
    latest = schedule.next_terms(ctx, contest).starts_at if contest.is_weekly else contest.starts_at + _LONGEST
    if not earliest <= ends_at <= latest:
        raise Refusal(
            _(
                "The earliest end is {earliest}. The latest is {latest}. Choose one between them.",
                earliest=when(earliest),
                latest=when(latest),
            )
        )
