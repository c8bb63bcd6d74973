"""A casino's kind is stored with it, whatever its id."""

from dataclasses import replace

from bot.casino.coach import grades
from bot.casino.contests import duels
from bot.casino.economy import wallets
from bot.casino.play import hands
from bot.model import OWN_CASINO_ID
from engine import Move
from tests.harness import ANN, BOB, GUILD, sql


async def test_a_request_from_no_server_makes_no_servers_casino(floor):
    who = replace(floor.request(ANN), casino_id=OWN_CASINO_ID, guild_id=None)
    (await floor.casino.answer(wallets.claim_daily, who)).result()
    assert sql(floor.casino.path, "SELECT id, kind FROM casinos") == [(OWN_CASINO_ID, "own")]


async def test_a_duels_casino_is_a_child_of_the_servers(floor):
    duel = await floor.do(ANN, duels.challenge, BOB, "Bob", None)
    await floor.do(BOB, duels.accept, duel.contest.id)
    assert {*sql(floor.casino.path, "SELECT kind, parent_id FROM casinos")} == {("server", None), ("contest", GUILD)}


async def test_the_coach_skips_a_contests_casino_by_its_kind(floor, stack):
    stack("TS 9H TD 9C")
    for guild_id in (GUILD, GUILD + 1, GUILD + 2):
        await floor.do(ANN, hands.bet, "1", guild_id=guild_id)
        await floor.do(ANN, hands.play, Move.STAY, guild_id=guild_id)
    sql(floor.casino.path, "UPDATE casinos SET kind = 'contest' WHERE id = ?", GUILD + 1)
    sql(floor.casino.path, "DELETE FROM member_days WHERE casino_id = ?", GUILD + 1)  # A contest has none.
    sql(floor.casino.path, "DELETE FROM house_days WHERE casino_id = ?", GUILD + 1)
    assert await grades.next_casino_to_grade(floor.casino, GUILD) == GUILD + 2
