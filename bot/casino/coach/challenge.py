"""This module runs the daily challenge, in which each member has one try at the same ten questions.

The questions are not stored. `questions.py` makes them from the day's seed, outside any transaction.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from bot.casino import achievements, clock, days
from bot.casino.achievements import Achievement
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits
from bot.casino.refusals import Refusal
from bot.model import CHALLENGE_LENGTH, Attempt, Challenge, ChallengeAnswer
from bot.store import challenges
from bot.store.challenges import Finisher
from bot.text.messages import _

_BOARD_LENGTH = 10
_MOST_DAYS_BETWEEN_ZONES = 2


@dataclass(frozen=True, slots=True)
class ChallengeProgress:
    """This is a day's challenge, and how far one member has come in it."""

    challenge: Challenge
    attempt: Attempt
    has_yesterday: bool


@dataclass(frozen=True, slots=True)
class ChallengeBoard:
    """This is the day's leaderboard as one member sees it, and the time of the next challenge."""

    rows: list[tuple[int, Finisher]] | None
    """These are the leaders, each with their rank. A casino of strangers has no board."""
    my_rank: int | None
    next_at: int


def begin(ctx: Context, who: Request) -> ChallengeProgress:
    """Return the member's progress in today's challenge, and draw its seed if they are the first to ask."""
    challenge = _current(ctx)
    if challenge is None:
        challenge = Challenge(days.day(ctx.now, ctx.settings.time_zone), ctx.settings.rules, ctx.new_seed())
        challenges.add(ctx, challenge)
    return _progress(ctx, who, challenge)


@only_reads
def resume(ctx: Context, who: Request, fingerprint: int) -> ChallengeProgress:
    """Return the member's progress in the challenge that a button names. Refuse if it is not today's."""
    challenge = _current(ctx)
    if challenge is None or challenge.fingerprint != fingerprint:
        raise Refusal(_("That challenge is over. /challenge has today's."))
    return _progress(ctx, who, challenge)


def answer(ctx: Context, who: Request, fingerprint: int, index: int, given: ChallengeAnswer) -> ChallengeProgress:
    """Record an answer, unless it is to another question than the one that the member has come to."""
    progress = resume(ctx, who, fingerprint)
    mine = progress.attempt
    if mine.is_erased or index != len(mine.answers):
        return progress
    mine = replace(mine, name=who.name, answers=(*mine.answers, given))
    if len(mine.answers) == CHALLENGE_LENGTH:
        mine = replace(mine, streak=_streak_before(ctx, who.user_id, mine.day) + 1)
        if mine.cost == 0:
            achievements.award(ctx, who.user_id, Achievement.PERFECT_CHALLENGE)
    challenges.save_attempt(ctx, who.user_id, mine)
    return replace(progress, attempt=mine)


def share(ctx: Context, who: Request, fingerprint: int) -> ChallengeProgress:
    """Use up the member's one chance to post today's result in a channel."""
    progress = resume(ctx, who, fingerprint)
    limits.check_not_barred(ctx.members.get(who.user_id))
    if not progress.attempt.is_finished:
        raise Refusal(_("You have no result to share. /challenge shows where you stand."))
    if progress.attempt.is_shared:
        raise Refusal(_("You have shared today's result already."))
    if not ctx.settings.allows(who.channels):
        raise Refusal(_("The bot does not post in this channel. Use /challenge where games are played, and share it."))
    mine = replace(progress.attempt, is_shared=True)
    challenges.save_attempt(ctx, who.user_id, mine)
    return replace(progress, attempt=mine)


@only_reads
def board(ctx: Context, who: Request, mine: Attempt) -> ChallengeBoard:
    """Return the leaderboard for the day of the member's attempt."""
    if ctx.has_strangers:
        return ChallengeBoard(None, None, _start_of(ctx, mine.day + 1))
    is_ranked = mine.is_finished and not ctx.members.get(who.user_id).is_off_boards
    return ChallengeBoard(
        challenges.top(ctx, mine.day, _BOARD_LENGTH),
        challenges.rank_of(ctx, mine) if is_ranked else None,
        _start_of(ctx, mine.day + 1),
    )


@only_reads
def yesterday(ctx: Context, who: Request, fingerprint: int) -> ChallengeProgress:
    """Return the member's progress in yesterday's challenge.

    It takes today's fingerprint, since only a newer challenge makes it safe to show the answers.
    """
    challenge = _before(ctx, resume(ctx, who, fingerprint).challenge)
    if challenge is None:
        raise Refusal(_("Nobody here opened yesterday's challenge, so it has no answers."))
    return _progress(ctx, who, challenge)


def _streak_before(ctx: Context, user_id: int, today: int) -> int:
    """Return the streak that today's attempt continues. A day on which the bot was off does not end one."""
    finished = [each for each in challenges.attempts(ctx, user_id) if each.is_finished and each.day < today]
    if not finished:
        return 0
    last = max(finished, key=lambda attempt: attempt.day)
    missed = range(last.day + 1, today)
    is_excused = all(clock.was_off(ctx, _start_of(ctx, day), _start_of(ctx, day + 1)) for day in missed)
    return last.streak if is_excused else 0


def _start_of(ctx: Context, day: int) -> int:
    return int(datetime.fromordinal(day).replace(tzinfo=ctx.settings.time_zone).timestamp())


def _current(ctx: Context) -> Challenge | None:
    """Return today's challenge, or a later one: a change of time zone must not reopen a day whose answers are out."""
    today = days.day(ctx.now, ctx.settings.time_zone)
    return challenges.latest(ctx, today, today + _MOST_DAYS_BETWEEN_ZONES)


def _before(ctx: Context, challenge: Challenge) -> Challenge | None:
    return challenges.latest(ctx, challenge.day - 1, challenge.day - 1)


def _progress(ctx: Context, who: Request, challenge: Challenge) -> ChallengeProgress:
    return ChallengeProgress(
        challenge, challenges.attempt(ctx, who.user_id, challenge.day), _before(ctx, challenge) is not None
    )
