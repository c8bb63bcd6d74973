"""This module finds the hand that a typed command is meant for: a member's own, or one in a duel or a tournament."""

from enum import Enum, auto
from typing import NamedTuple

from bot.casino import contest_casino
from bot.casino.contests import duels
from bot.casino.contests.duels import Duel
from bot.casino.context import Context, Request, only_reads
from bot.casino.play import hands
from bot.casino.play.views import RoundView, SoloHand, Table
from bot.casino.refusals import Refusal
from bot.model import ContestKind, ContestState
from bot.store import contests, live_messages, rounds
from bot.store.rounds import StoredRound
from bot.text.messages import _
from engine import Move


class GameKind(Enum):
    SOLO = auto()
    TABLE = auto()
    DUEL = auto()
    TOURNAMENT = auto()


class OpenHand(NamedTuple):
    """An open hand is a game that a member is in the middle of."""

    kind: GameKind
    contest_id: int
    """This is 0 for a hand that is played from the wallet."""
    round_view: RoundView | None
    """This is None while a table or a duel takes bets."""


class HandInContest(Refusal):
    """This refuses a typed command since the member has a hand in a contest. `open_hands` lists all that they have."""

    def __init__(self, open_hands: list[OpenHand]) -> None:
        super().__init__(_("You have several hands open. Which one?"))
        self.open_hands = open_hands


def play(ctx: Context, who: Request, move: Move) -> SoloHand | Table:
    """Make a typed move in the member's own hand, unless it could be meant for a contest."""
    _check_none_in_contest(ctx, who)
    return hands.play(ctx, who, move)


@only_reads
def show(ctx: Context, who: Request) -> SoloHand | Table:
    """Return the member's own hand, unless they could mean one in a contest."""
    _check_none_in_contest(ctx, who)
    return hands.show(ctx, who)


@only_reads
def show_duel(ctx: Context, who: Request, contest_id: int) -> Duel:
    """Return a duel as it stands."""
    contest = contest_casino.find_contest(ctx, contest_id)
    return duels.describe(ctx, contest, live_messages.of_contest(ctx, contest_id))


def _check_none_in_contest(ctx: Context, who: Request) -> None:
    if who.contest_id or not (found := _in_contests(ctx, who.user_id)):
        return
    if own := rounds.open_round(ctx, who.user_id):
        found.insert(0, OpenHand(GameKind.TABLE if own.table_id else GameKind.SOLO, 0, _view(own)))
    raise HandInContest(found)


def _in_contests(ctx: Context, user_id: int) -> list[OpenHand]:
    """Return the member's hands in contests. A duel counts between hands too, so that a late /hit hits no other."""
    found = []
    for kind, game_kind in ((ContestKind.DUEL, GameKind.DUEL), (ContestKind.TOURNAMENT, GameKind.TOURNAMENT)):
        for contest in contests.unfinished(ctx, kind, user_id):
            if contest.state is ContestState.RUNNING:
                stored = rounds.open_round(contest_casino.enter(ctx, contest), user_id)
                if stored or kind is ContestKind.DUEL:
                    found.append(OpenHand(game_kind, contest.id, _view(stored)))
    return found


def _view(stored: StoredRound | None) -> RoundView | None:
    return RoundView.of(stored) if stored and stored.is_dealt else None
