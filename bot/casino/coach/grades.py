"""This module grades how well members played their finished rounds, and reports their statistics.

The solver is too slow for a transaction, so it runs between two of them, on a thread of its own.
"""

import asyncio
from dataclasses import dataclass

from bot.casino import achievements, daily_totals, days
from bot.casino.achievements import Achievement
from bot.casino.coach import hints
from bot.casino.context import Context, Request, only_reads
from bot.casino.daily_totals import DailyWinnings
from bot.casino.runner import CasinoRunner
from bot.model import EVERYWHERE, Mistake, Stats
from bot.store import daily_totals as daily_totals_store
from bot.store import rounds
from bot.store import stats as stats_store
from bot.store.rounds import MoveFlag, StoredRound
from bot.store.stats import Grade
from engine import Move, View
from engine.record import steps

_HABIT = 2
"""A mistake is a habit once it has been made this often."""


@dataclass(frozen=True, slots=True)
class StatsReport:
    """This is all that /stats shows of a member."""

    totals: Stats
    winnings: list[DailyWinnings]
    costliest_habit: Mistake | None
    contest_hands: int
    """The member has played this many hands in duels and tournaments, which `totals` leaves out."""
    achievements: Achievement


@only_reads
def stats(ctx: Context, who: Request, user_id: int) -> StatsReport:
    """Return the statistics of the member with this id, as far as their rounds are graded."""
    totals = stats_store.load(ctx, user_id)
    return StatsReport(
        totals,
        daily_totals.winnings_over_time(ctx, user_id, totals),
        next((mistake for mistake in stats_store.mistakes(ctx, user_id) if mistake.times >= _HABIT), None),
        stats_store.contest_hands(ctx, user_id),
        Achievement(ctx.members.get(user_id).achievements),
    )


async def grade_pending(casino: CasinoRunner, casino_id: int, user_id: int | None, limit: int) -> int:
    """Grade some finished rounds of one member or of any, and say how many there were."""
    pending = await casino.run(_pending, casino_id, user_id, limit)
    if pending:
        grades = await asyncio.to_thread(lambda: [grade(stored, member) for member, stored in pending])
        await casino.run(_save_grades, casino_id, pending, grades)
    return len(pending)


async def next_casino_to_grade(casino: CasinoRunner, after: int | None) -> int | None:
    """Return the id of the first casino that has ungraded rounds, or of the first after `after`."""
    return await casino.run(_next_casino, EVERYWHERE, after)


def grade(stored: StoredRound, user_id: int) -> Grade:
    """Grade one member's moves in a finished round.

    A move is a mistake only if it does worse than the chart's. Whatever else a move gives up against the best one is
    part of what was expected, or else forgone, so that luck is left to average zero.
    """
    seat = stored.seat_of(user_id)
    assert seat is not None
    bet, net = stored.seats[seat].bet, stored.seats[seat].net or 0
    expected, rounding = hints.edge_of_bet(stored.shoe.rules, bet)
    decisions = best_decisions = 0
    forgone = 0.0
    mistakes = []
    for before, (mover, move, flags) in zip(steps(stored.record()), stored.moves, strict=False):
        if mover != seat:
            continue
        view = before.view()
        values = hints.move_values_in_chips(view, seat)
        # The edge leaves insurance out, but other seats' cards can make it a good bet.
        expected += max(values.get(Move.INSURE, 0.0), 0.0)
        if MoveFlag.FORCED in flags:
            forgone += max(values.values()) - values[move]
            continue
        affordable = [legal for legal in values if not (MoveFlag.SHORT in flags and view.seats[seat].cost(legal))]
        within_reach = hints.move_values_on_last_stake(view, seat) if MoveFlag.LAST_STAKE in flags else values
        by_chart = hints.chart_move(view, seat, affordable)
        cost = hints.shortfall(within_reach, move, by_chart, bet)
        fine_point = max(within_reach[legal] for legal in affordable) - within_reach[move] - cost
        expected -= fine_point
        if bet % 2 and Move.SURRENDER in (move, by_chart):
            rounding -= min(fine_point, 0.5)  # The half chip that a surrender does not bring back.
        forgone += max(values.values()) - values[move] - cost - fine_point
        if cost:
            mistakes.append(Mistake(_situation(view, seat), view.upcard.value, move, by_chart, 1, cost))
        if cost or MoveFlag.HINTED not in flags:  # Following a hint shows no skill, but ignoring one shows its lack.
            decisions += 1
            best_decisions += not cost
    luck = net - expected + sum(mistake.cost for mistake in mistakes) + forgone
    return Grade(decisions, best_decisions, expected, rounding, forgone, luck, tuple(mistakes))


def _situation(view: View, seat: int) -> str:
    """Return the name of the chart's row that a decision belongs to."""
    from bot.casino.coach.questions import situation

    mine = view.seats[seat]
    if mine.is_offered_insurance:
        return "insurance"
    return situation(view.rules, mine.hands[mine.active or 0], may_split=Move.SPLIT in view.legal_moves[seat])


@only_reads
def _next_casino(ctx: Context, after: int | None) -> int | None:
    return rounds.next_casino_to_grade(ctx, after)


@only_reads
def _pending(ctx: Context, user_id: int | None, limit: int) -> list[tuple[int, StoredRound]]:
    found = rounds.ungraded(ctx, user_id, limit)
    return [(member, stored) for member, round_id in found if (stored := rounds.load(ctx, round_id))]


def _save_grades(ctx: Context, pending: list[tuple[int, StoredRound]], grades: list[Grade]) -> None:
    for (user_id, stored), graded in zip(pending, grades, strict=True):
        if rounds.claim_grading(ctx, stored.id, user_id):
            ended_at, zone = stored.ended_at or 0, ctx.settings.time_zone
            stats_store.add_grade(ctx, user_id, days.week(ended_at, zone), graded)
            daily_totals_store.add(ctx, user_id, days.day(ended_at, zone), luck=graded.luck)
            _count_best_moves(ctx, user_id, graded)


def _count_best_moves(ctx: Context, user_id: int, graded: Grade) -> None:
    """Extend or end the member's run of right moves, and award what it has earned."""
    member = ctx.members.get(user_id)
    if member.tombstone_since is not None:  # Their deletion is under way, and has yet to reach this round.
        return
    member.best_in_a_row = 0 if graded.mistakes else member.best_in_a_row + graded.best_decisions
    for needed, achievement in ((10, Achievement.TEN_BEST), (50, Achievement.FIFTY_BEST)):
        if member.best_in_a_row >= needed:
            achievements.award(ctx, user_id, achievement)
