"""Members who have left the server drop off its boards and podiums."""

import pytest

from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.chat import membership
from tests.harness import ADMIN, HOUR, sql


@pytest.fixture
async def rich(boss, ann, bob):
    for member, amount in ((ann, "9000"), (bob, "8000")):
        await boss.slash("casino set", member=member, amount=amount, reason="Luck")


async def test_a_leaver_is_off_the_board_until_they_use_the_bot_again(rich, boss, ann, bob, guild, discord, clock):
    guild.gone.add(ann.id)
    bob.name = "Robert"
    for _ in range(2):
        shown = (await boss.slash("leaderboard")).text
        assert "` 1` Robert" in shown
        assert "Ann" not in shown
    assert discord.requests["member"] == 2
    assert "Left the server" in (await boss.slash("moderate member", user_id=str(ann.id))).text
    guild.gone = {bob.id}
    await ann.slash("chips")
    clock.now += HOUR
    shown = (await boss.slash("leaderboard")).text
    assert "` 1` Ann" in shown
    assert "Robert" not in shown


async def test_one_who_leaves_before_the_confirmation_wins_no_season(rich, boss, ann, guild):
    offer = await boss.slash("casino season")
    guild.gone.add(ann.id)
    assert "`1` Bob · 8,000" in (await boss.click(offer, "Start it")).text


async def test_only_an_unknown_member_has_left(rich, bot, casino, boss, ann, bob, guild, discord, monkeypatch):
    for status, code in ((404, 10004), (403, 50001)):
        discord.fail_next(status, code, "member")
        assert not await membership.drop_leavers(bot, casino, guild.id, [ann.id, bob.id])
    monkeypatch.setattr(membership, "BOARD_WAIT_SECONDS", 0.05)
    discord.fail_next(500, route="member")  # discord.py would try again after a second.
    assert "` 1` Ann" in (await boss.slash("leaderboard")).text
    guild.gone.add(bob.id)
    assert await membership.drop_leavers(bot, casino, guild.id, [ann.id, bob.id])
    assert sql(casino.path, "SELECT id FROM members WHERE has_left") == [(bob.id,)]


async def test_a_tournaments_leaders_are_checked_just_before_it_ends(bot, floor, ann, bob, guild, clock):
    plan = await floor.do(ADMIN, tournaments.propose, TournamentOptions(end="1 hour"), guild_id=guild.id)
    contest = await floor.do(ADMIN, tournaments.start, plan.confirmation_id, guild_id=guild.id)
    for member in (ann, bob):
        await floor.do(member.id, tournaments.enter, contest.id, guild_id=guild.id)
    sql(floor.casino.path, "UPDATE entries SET final_stack = 1000")  # As if both had finished.
    guild.gone.add(ann.id)
    for seconds_left, names in ((121, ["Member", "Member"]), (60, ["Bob"])):
        clock.now = contest.ends_at - seconds_left
        await membership.check_finalists(bot, floor.casino)
        leaders = (await floor.do(ADMIN, tournaments.show, guild_id=guild.id)).leaders
        assert [row.entry.name.split()[0] for row in leaders] == names
