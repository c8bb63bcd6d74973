"""The daily challenge: one try at the same questions for a whole server. They are solved between transactions."""

from dataclasses import dataclass, replace
from datetime import datetime

from bot.casino import achievements, days
from bot.casino.achievements import Achievement
from bot.casino.coach.questions import LENGTH
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits
from bot.casino.refusals import Refusal
from bot.model import Attempt, Challenge, ChallengeAnswer
from bot.store import boards, challenges
from bot.store.challenges import Finisher
from bot.text.messages import _

_BOARD_LENGTH = 10
_ZONES_APART = 2
"""In days, at most."""


@dataclass(frozen=True, slots=True)
class ChallengeProgress:
    challenge: Challenge
    attempt: Attempt
    has_yesterday: bool


@dataclass(frozen=True, slots=True)
class ChallengeBoard:
    rows: list[tuple[int, Finisher]]
    """Each with its rank, which equal costs share."""
    my_rank: int | None
    next_at: int


def begin(ctx: Context, who: Request) -> ChallengeProgress:
    """The day's seed is drawn when its first member asks, so until then there is nothing to work out."""
    challenge = _current(ctx)
    if challenge is None:
        challenge = Challenge(days.day(ctx.now, ctx.settings.time_zone), ctx.settings.rules, ctx.new_seed())
        challenges.add(ctx, challenge)
    return _sitting(ctx, who, challenge)


@only_reads
def resume(ctx: Context, who: Request, fingerprint: int) -> ChallengeProgress:
    challenge = _current(ctx)
    if challenge is None or challenge.fingerprint != fingerprint:
        raise Refusal(_("That challenge is over. /challenge has today's."))
    return _sitting(ctx, who, challenge)


def answer(ctx: Context, who: Request, fingerprint: int, index: int, given: ChallengeAnswer) -> ChallengeProgress:
    """It counts only for the question that the member has come to."""
    sitting = resume(ctx, who, fingerprint)
    mine = sitting.attempt
    if mine.is_erased or index != len(mine.answers):
        return sitting
    mine = replace(mine, name=who.name, answers=(*mine.answers, given))
    if len(mine.answers) == LENGTH:
        mine = replace(mine, streak=challenges.attempt(ctx, who.user_id, mine.day - 1).streak + 1)
        if mine.cost == 0:
            achievements.award(ctx, who.user_id, Achievement.PERFECT_CHALLENGE)
    challenges.save_attempt(ctx, who.user_id, mine)
    return replace(sitting, attempt=mine)


def share(ctx: Context, who: Request, fingerprint: int) -> ChallengeProgress:
    sitting = resume(ctx, who, fingerprint)
    limits.check_not_barred(ctx.members.get(who.user_id))
    if not sitting.attempt.is_finished:
        raise Refusal(_("You have no result to share. /challenge shows where you stand."))
    if sitting.attempt.is_shared:
        raise Refusal(_("You have shared today's result already."))
    if not ctx.settings.allows(who.channels):
        raise Refusal(_("The bot does not post in this channel. Use /challenge where games are played, and share it."))
    mine = replace(sitting.attempt, is_shared=True)
    challenges.save_attempt(ctx, who.user_id, mine)
    return replace(sitting, attempt=mine)


@only_reads
def board(ctx: Context, who: Request, mine: Attempt) -> ChallengeBoard:
    top = challenges.top(ctx, mine.day, _BOARD_LENGTH)
    ranks = boards.places([finisher.cost for finisher in top])
    is_ranked = mine.is_finished and not ctx.members.get(who.user_id).is_off_boards
    next_day = datetime.fromordinal(mine.day + 1).replace(tzinfo=ctx.settings.time_zone)
    return ChallengeBoard(
        list(zip(ranks, top, strict=True)),
        challenges.rank_of(ctx, mine.day, mine.cost) if is_ranked else None,
        int(next_day.timestamp()),
    )


@only_reads
def yesterday(ctx: Context, who: Request, fingerprint: int) -> ChallengeProgress:
    """By today's fingerprint, since only a newer challenge closes one for good."""
    challenge = _before(ctx, resume(ctx, who, fingerprint).challenge)
    if challenge is None:
        raise Refusal(_("Nobody here opened yesterday's challenge, so it has no answers."))
    return _sitting(ctx, who, challenge)


def _current(ctx: Context) -> Challenge | None:
    """A change of time zone must not bring back a day whose answers are out."""
    today = days.day(ctx.now, ctx.settings.time_zone)
    return challenges.latest(ctx, today, today + _ZONES_APART)


def _before(ctx: Context, challenge: Challenge) -> Challenge | None:
    return challenges.latest(ctx, challenge.day - 1, challenge.day - 1)


def _sitting(ctx: Context, who: Request, challenge: Challenge) -> ChallengeProgress:
    return ChallengeProgress(
        challenge, challenges.attempt(ctx, who.user_id, challenge.day), _before(ctx, challenge) is not None
    )
