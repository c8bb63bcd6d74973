"""No everyday command may read more rows as the database grows. SQLite's own count of its steps shows it."""

import pytest

from bot.casino import coach, fair, hands, history, wallets
from bot.casino.leaderboard import Board, ranking
from bot.store import ledger
from engine import Move
from tests.harness import ANN, BOB

COMMANDS = {
    "stats": (coach.stats, ANN),
    "history": (history.page,),
    "wallet": (wallets.look, ANN),
    "fair": (fair.show,),
    "bet": (hands.bet, "1"),
    **{board.value: (ranking, board, False) for board in Board},
}


def grow(visit, floor, start, count):
    ledger.set_wallets(visit, [(user, 5) for user in range(start, start + 10 * count)], ledger.Book.IMPORT)
    for user in (ANN, BOB, *range(start, start + 3)) * count:
        hands.bet(visit, floor.request(user), "1")
        hands.play(visit, floor.request(user), Move.STAY)


def steps_of(visit, who, use_case, *args):
    steps = []
    visit.db.execute("SAVEPOINT trial")
    visit.db.set_progress_handler(lambda: steps.append(1), 1)
    use_case(visit, who, *args)
    visit.db.set_progress_handler(None, 1)
    visit.db.execute("ROLLBACK TO trial")
    return len(steps)


async def test_a_commands_work_does_not_grow_with_the_rounds_stored(floor, stack):
    stack("TS 9H TD 9C")
    await floor.set(rules="decks=1,reshuffle_at=always")
    costs = []
    for start, count in ((1000, 25), (10_000, 100)):
        await floor.tend(grow, floor, start, count)
        costs.append({name: await floor.do(ANN, steps_of, *command) for name, command in COMMANDS.items()})
    assert costs[1] == {name: pytest.approx(cost, abs=150) for name, cost in costs[0].items()}
