"""Loading and keeping a member's practice. `spacing` does the thinking, between the two."""

from collections import Counter

from bot.casino import achievements
from bot.casino.achievements import MASTERED_CELLS, Achievement
from bot.casino.coach.questions import Cell
from bot.casino.coach.spacing import Progress
from bot.casino.context import Context, Request, only_reads
from bot.store import drills, tallies
from bot.store.drills import Drill


@only_reads
def load(ctx: Context, who: Request) -> Progress:
    slips: Counter[Cell] = Counter()
    for habit in tallies.habits(ctx, who.user_id):
        slips[Cell(habit.hand, habit.upcard)] += habit.times
    drilled = {Cell(drill.hand, drill.upcard): drill for drill in drills.of_member(ctx, who.user_id)}
    return Progress(ctx.settings.rules, f"{ctx.guild_id}:{who.user_id}", drilled, slips)


def keep(ctx: Context, who: Request, turn: int, drill: Drill, mastered: int) -> bool:
    """Whether it counted: each turn takes one answer."""
    if not turn == drill.turn == drills.last_turn(ctx, who.user_id) + 1:
        return False
    drills.save(ctx, who.user_id, drill)
    if mastered >= MASTERED_CELLS:
        achievements.award(ctx, who.user_id, Achievement.MASTERY)
    return True
