"""Admins can follow where a member's chips came from."""

import pytest

from bot.casino import snapshot
from bot.casino.admin import members
from bot.casino.contests import duels
from bot.casino.economy import wallets
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.model import HouseAccount
from bot.store import ledger
from engine import Move
from tests.harness import ANN, BOB, CAT, GUILD


async def play_a_duel(floor, stake):
    contest_id = (await floor.do(ANN, duels.challenge, BOB, "Bob", stake)).contest.id
    duel = await floor.do(BOB, duels.accept, contest_id)
    for _ in range(7):
        for user in (ANN, BOB):
            duel = await floor.do(user, duels.bet, contest_id, duel.played, "10")
        for user in (ANN, BOB):
            duel = await floor.do(user, duels.play, contest_id, Move.STAY, duel.round_view.turn)


def steps_to_find_flows(ctx):
    steps = []
    ctx.db.set_progress_handler(lambda: steps.append(1), 1)
    members.largest_flows(ctx)
    ctx.db.set_progress_handler(None, 1)
    return len(steps)


async def test_chips_are_traced_through_gifts_and_duels_while_the_lock_is_held(floor, stack, locked):
    stack("TS 9S TH KS 9D 9C")  # Alone, Ann has 20 against 19. In a duel Bob has 18 too.
    await floor.set(rules="decks=1,reshuffle_at=always")
    await floor.do(ANN, hands.bet, "30")
    await floor.do(ANN, hands.play, Move.STAY)
    await play_a_duel(floor, "100")
    for giver, recipient, amount in ((BOB, ANN, "50"), (BOB, ANN, "5"), (CAT, ANN, "200"), (ANN, CAT, "7")):
        await floor.do(giver, wallets.give, recipient, "", amount)
    with locked():
        trace = await snapshot.read(floor.casino.path, GUILD, members.of_member, ANN)
        flows = await snapshot.read(floor.casino.path, GUILD, members.largest_flows)
    assert [named.flow for named in flows] == [(CAT, ANN, 200, 0), (BOB, ANN, 55, 100), (ANN, CAT, 7, 0)]
    assert (trace.got, trace.gave) == (flows[:2], flows[2:])
    assert (trace.books, trace.gifts) == (
        {HouseAccount.STARTING: 1000, HouseAccount.TABLE: 30, HouseAccount.ESCROW: 100},
        248,
    )
    assert trace.chips == 1378
    await floor.do(BOB, privacy.delete, await floor.do(BOB, privacy.propose_deletion))
    assert await snapshot.read(floor.casino.path, GUILD, members.largest_flows) == [flows[0], flows[2]]


async def test_the_flows_are_found_without_reading_the_ledger(floor):
    await floor.do(ANN, wallets.give, BOB, "Bob", "5")
    await floor.run(members.largest_flows)  # A newer SQLite also counts the steps of preparing a statement.
    costs = []
    for balance in (1, 2):
        costs.append(await floor.run(steps_to_find_flows))
        await floor.run(ledger.set_wallets, [(user, balance) for user in range(1, 200)], HouseAccount.IMPORT)
    assert costs[1] == pytest.approx(costs[0], abs=50)
