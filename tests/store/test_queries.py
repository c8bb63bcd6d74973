"""No everyday command may read more rows as the database grows. SQLite's own count of its steps shows it."""

import pytest

from bot.casino.coach import grades
from bot.casino.economy import wallets
from bot.casino.economy.leaderboard import Period, ranking
from bot.casino.play import fairness, hands, history
from bot.model import Board, HouseAccount
from bot.store import ledger
from engine import Move
from tests.harness import ANN, BOB

COMMANDS = {
    "stats": (grades.stats, ANN),
    "history": (history.page,),
    "wallet": (wallets.look, ANN),
    "fair": (fairness.show,),
    "bet": (hands.bet, "1"),
    **{board.value: (ranking, board, Period.ALL) for board in Board},
}


def grow(ctx, floor, start, count):
    ledger.set_wallets(ctx, [(user, 5) for user in range(start, start + 10 * count)], HouseAccount.IMPORT)
    for user in (ANN, BOB, *range(start, start + 3)) * count:
        hands.bet(ctx, floor.request(user), "1")
        hands.play(ctx, floor.request(user), Move.STAY)


def steps_of(ctx, who, use_case, *args):
    steps = []
    ctx.db.execute("SAVEPOINT trial")
    ctx.db.set_progress_handler(lambda: steps.append(1), 1)
    use_case(ctx, who, *args)
    ctx.db.set_progress_handler(None, 1)
    ctx.db.execute("ROLLBACK TO trial")
    return len(steps)


async def test_a_commands_work_does_not_grow_with_the_rounds_stored(floor, stack):
    stack("TS 9H TD 9C")
    await floor.set(rules="decks=1,reshuffle_at=always")
    costs = []
    for start, count in ((1000, 25), (10_000, 100)):
        await floor.run(grow, floor, start, count)
        costs.append({name: await floor.do(ANN, steps_of, *command) for name, command in COMMANDS.items()})
    assert costs[1] == {name: pytest.approx(cost, abs=150) for name, cost in costs[0].items()}
