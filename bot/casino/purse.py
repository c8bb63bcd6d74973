"""Stepping from a server into one of its contests.

A contest is a small casino of its own: its stacks are accounts, and it has its own shoes, rounds and tallies, all
stored under an id that no server has. So dealing, moving, settling, replay and the audit work there as they are, and
no transfer can reach a wallet.
"""

from dataclasses import replace

from bot.casino.context import Context, Purse
from bot.casino.refusals import Refusal
from bot.store import contests
from bot.store.contests import Contest
from bot.store.transaction import Tx
from bot.text.messages import _
from engine.rules import read_stored


def find_contest(ctx: Context, contest_id: int) -> Contest:
    if contest := contests.load(ctx, contest_id):
        return contest
    raise Refusal(_("That contest is no longer stored. /blackjack leads to the current ones."))


def inside(ctx: Context, contest: Contest) -> Context:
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
    members = ctx.members.of(Tx(ctx.db, contest.purse_id, ctx.now))
    return replace(ctx, guild_id=contest.purse_id, settings=settings, members=members, purse=Purse(contest, ctx))


def as_entrant(ctx: Context, contest_id: int, user_id: int) -> Context:
    contest = find_contest(ctx, contest_id)
    if not (contest.entrants and contests.entry_of(ctx, contest, user_id)):
        raise Refusal(_("You are not in that contest. /blackjack leads to the current ones."))
    return inside(ctx, contest)
