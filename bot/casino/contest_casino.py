"""This module opens the casino that a duel or a tournament is played in.

Its stacks are accounts, and it has its own shoes, rounds and statistics. So dealing, moving, settling, replay and the
audit work there as in any casino, and no transfer can reach a wallet.
"""

from dataclasses import dataclass, replace

from bot.casino import days
from bot.casino.context import ContestProgress, Context
from bot.casino.refusals import Refusal
from bot.model import Contest, ContestKind
from bot.store import casinos, contests, jobs, shoes
from bot.store.casinos import CasinoKind
from bot.store.jobs import JobKind
from bot.store.transaction import Tx
from bot.text.messages import _
from engine.rules import read_stored


@dataclass(slots=True)
class ContestContext(Context):
    """This is the context inside a contest's casino, which is closed whenever its parent is."""

    contest: Contest
    parent: Context

    @property
    def home(self) -> Context:
        return self.parent

    def check_takes_bet(self, user_id: int) -> None:
        if not self.contest.is_open(self.now):
            raise Refusal(_("That tournament has ended. /tournament shows how."))
        if not self.offers_next_bet(user_id):
            raise Refusal(_("You have played all that you can in this tournament. /tournament shows the standings."))

    def count_round(self, user_id: int, net: int) -> None:
        contests.count_hand(self, self.contest, user_id, net)
        if self.contest.kind is ContestKind.TOURNAMENT and self.contest.is_open(self.now):
            queue_post_update(self.parent, self.contest)
            self.commit_next_shoe(user_id)

    def offers_next_bet(self, user_id: int) -> bool:
        entry = contests.entry_of(self, self.contest, user_id)
        return entry is not None and self.contest.is_open(self.now) and self.contest.has_hands_for(entry)

    def progress(self, user_id: int, *, is_round_over: bool) -> ContestProgress | None:
        if entry := contests.entry_of(self, self.contest, user_id):
            number = entry.played if is_round_over else entry.played + 1
            commitment = self.next_commitment(user_id) if is_round_over and self.offers_next_bet(user_id) else None
            return ContestProgress(self.contest.id, number, self.contest.hands, commitment)
        return None

    def commit_next_shoe(self, user_id: int) -> None:
        """Fix the seed of an entrant's next shoe, so that its hash can be shown before they bet on it."""
        member = self.members.get(user_id)
        shoe = shoes.load(self, member.next_shoe_id)
        if (shoe is None or shoe.is_restored) and self.offers_next_bet(user_id):
            shoes.delete(self, member.next_shoe_id)
            member.next_shoe_id = shoes.create(self, self.new_seed(), self.settings.rules).id

    def next_commitment(self, user_id: int) -> str | None:
        """Return the hash of the shuffle that an entrant's next hand is dealt from, if that is fixed yet."""
        member = self.members.get(user_id)
        for shoe_id in (member.shoe_id, member.next_shoe_id):
            if (shoe := shoes.load(self, shoe_id)) and not (shoe.is_retired or shoe.is_restored):
                return shoe.commitment
        return None


def queue_post_update(ctx: Context, contest: Contest | None = None) -> None:
    """Have an open tournament's post edited in a minute, unless an edit is waiting. By default it is the latest."""
    contest = contest or contests.latest_tournament(ctx)
    if contest and contest.kind is ContestKind.TOURNAMENT and contest.is_open(ctx.now):
        state = {"contest_id": contest.id}  # A job that has been taken has more in its state.
        if all(job.state != state for job in jobs.of_kind(ctx, JobKind.UPDATE_TOURNAMENT_POST)):
            jobs.add(ctx, JobKind.UPDATE_TOURNAMENT_POST, state, closes=False, due_at=ctx.now + days.MINUTE)


def create(ctx: Context, contest: Contest) -> None:
    """Store a contest's casino, as a child of the one that holds its escrow."""
    casinos.add(enter(ctx, contest), CasinoKind.CONTEST, ctx.casino_id)


def find_contest(ctx: Context, contest_id: int) -> Contest:
    """Return one of this casino's contests, or refuse if it is no longer stored."""
    if contest := contests.load(ctx, contest_id):
        return contest
    raise Refusal(_("That contest is no longer stored. /blackjack leads to the current ones."))


def enter(ctx: Context, contest: Contest) -> ContestContext:
    """Step from a casino into that of one of its contests."""
    settings = replace(
        ctx.settings,
        rules=read_stored(contest.rules),
        min_bet=contest.min_bet,
        max_bet=contest.max_bet,
        starting_chips=contest.stack,
        daily_bonus=0,
        hints=False,
        private_hands=True,
    )
    members = ctx.members.of(Tx(ctx.db, contest.own_casino_id, ctx.now))
    casino = ctx.casino._replace(kind=CasinoKind.CONTEST) if ctx.casino else None
    return ContestContext(
        ctx.db, contest.own_casino_id, ctx.now, casino, settings, ctx.defaults, members, ctx.new_seed, contest, ctx
    )


def as_entrant(ctx: Context, contest_id: int, user_id: int) -> Context:
    """Step into a contest's casino for a member, or refuse if they are not in that contest."""
    contest = find_contest(ctx, contest_id)
    if not (contest.entrants and contests.entry_of(ctx, contest, user_id)):
        raise Refusal(_("You are not in that contest. /blackjack leads to the current ones."))
    return enter(ctx, contest)
