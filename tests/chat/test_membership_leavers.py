"""Members who have left the server drop off its boards and podiums."""

import asyncio

import pytest

from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.casino.economy import leaderboard, wallets
from bot.chat import membership
from bot.model import HouseAccount
from bot.store import jobs, ledger
from bot.store.jobs import JobKind
from tests.harness import ADMIN, ANN, DAY, HOUR, MINUTE, eventually, sql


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


@pytest.mark.parametrize("failure", [(404, 10004), (403, 50001), (500, 0)])
async def test_no_other_failure_counts_as_leaving(rich, boss, discord, monkeypatch, failure):
    monkeypatch.setattr(membership, "BOARD_WAIT_SECONDS", 0.05)  # discord.py would try a 500 again after a second.
    discord.fail_next(*failure, "member")
    assert "` 1` Ann" in (await boss.slash("leaderboard")).text


async def test_an_id_of_no_account_is_off_the_board(rich, boss, ann, discord):
    discord.no_accounts.add(ann.id)
    assert "` 1` Bob" in (await boss.slash("leaderboard")).text


async def test_no_season_ends_until_discord_says_who_is_there(rich, boss, ann, guild, discord, casino):
    offer = await boss.slash("casino season")
    guild.gone.add(ann.id)
    discord.fail_next(503, route="member")
    assert "nothing changed" in (await boss.click(offer, "Start it")).text
    assert sql(casino.path, "SELECT * FROM winners") == []
    assert "`1` Bob · 8,000" in (await boss.click(offer, "Start it")).text


async def test_a_season_looks_past_any_number_of_leavers(rich, boss, guild, casino):
    leavers = range(ANN, ANN + 210)
    await casino.run(ledger.set_wallets, guild.id, [(each, 10_000) for each in leavers], HouseAccount.IMPORT)
    guild.gone.update(leavers)
    assert "`1` Ann · 9,000" in (await boss.slash("casino season")).text


async def finished_tournament(floor, guild, entrants, **options):
    """Start a tournament that these members have finished, the first with the largest stack."""
    plan = await floor.do(ADMIN, tournaments.propose, TournamentOptions(end="1 hour", **options), guild_id=guild.id)
    contest = await floor.do(ADMIN, tournaments.start, plan.confirmation_id, guild_id=guild.id)
    for behind, member in enumerate(entrants):
        await floor.do(member.id, tournaments.enter, contest.id, guild_id=guild.id)
        sql(floor.casino.path, "UPDATE entries SET final_stack = ? WHERE user_id = ?", 2000 - behind, member.id)
    await eventually(lambda: sql(floor.casino.path, "SELECT * FROM known_guilds"))


def prizes(casino):
    return sql(casino.path, "SELECT user_id, from_house + from_stakes FROM entries WHERE place ORDER BY place")


async def test_a_leaver_wins_no_tournament_that_ended_while_the_bot_was_off(running, floor, guild, clock, casino):
    ann, bob = guild.member("Ann"), guild.member("Bob")
    async with running():
        await finished_tournament(floor, guild, [ann, bob])
    guild.gone.add(ann.id)
    clock.now += DAY
    async with running():
        await eventually(lambda: sql(casino.path, "SELECT 1 FROM contests WHERE state = 'over'"))
    assert prizes(casino) == [(bob.id, 1000)]


async def test_every_paid_place_is_asked_about_and_no_other(floor, guild, discord, casino, configure, settle):
    await configure(gifts=10)
    entrants = [guild.member(f"Entrant {number}") for number in range(14)]
    await finished_tournament(floor, guild, entrants, stake="50", prize="none")
    guild.gone.add(entrants[11].id)  # 700 chips, at 60 each at most, reach to the twelfth place.
    await settle(HOUR)
    assert prizes(casino) == [*((each.id, 60) for each in entrants[:11]), (entrants[12].id, 40)]
    assert discord.requests["member"] == 13


async def test_prizes_do_not_wait_for_an_answer_that_discord_refuses_for_good(
    floor, ann, guild, discord, casino, settle
):
    await finished_tournament(floor, guild, [ann])
    discord.chaos = lambda route: 403 if route == "member" else None
    await settle(HOUR)
    assert prizes(casino) == [(ann.id, 1000)]


async def test_nobody_is_asked_about_when_a_tournament_is_called_off(floor, boss, ann, guild, discord, casino, settle):
    await finished_tournament(floor, guild, [ann])
    await boss.click(await boss.slash("casino tournament"), "Call it off")
    await settle(HOUR)
    assert (sql(casino.path, "SELECT state FROM contests"), discord.requests["member"]) == ([("over",)], 0)


@pytest.fixture
async def waiting(floor, guild, ann, bob, discord, clock, casino):
    """Ann has finished ahead of Bob, and their tournament has ended, but Discord has not said who is there."""
    await finished_tournament(floor, guild, [ann, bob])
    discord.fail_next(503, route="member")
    clock.now += HOUR
    await eventually(lambda: discord.refusals)
    await asyncio.sleep(0.2)  # For the job to be put off.


async def test_prizes_wait_until_discord_says_who_is_there(waiting, ann, bob, guild, casino, settle):
    guild.gone.add(ann.id)
    assert prizes(casino) == []
    assert "being counted" in (await bob.slash("tournament")).text
    await settle(MINUTE)
    assert prizes(casino) == [(bob.id, 1000)]


async def test_a_season_that_pays_a_waiting_tournament_checks_its_winners(waiting, boss, ann, bob, guild, casino):
    await casino.run(ledger.set_wallets, guild.id, [(ANN + n, 5000) for n in range(10)], HouseAccount.IMPORT)
    guild.gone.add(ann.id)
    await boss.click(await boss.slash("casino season"), "Start it")
    assert prizes(casino) == [(bob.id, 1000)]


async def test_a_leader_who_deletes_their_data_meanwhile_gives_way(waiting, ann, bob, casino, settle):
    await ann.click(await ann.click(await ann.slash("privacy"), "Delete my data"), "Delete for good")
    await settle(MINUTE)
    assert prizes(casino) == [(bob.id, 1000)]


@pytest.mark.parametrize(("closed_by", "is_noted"), [("delete member", True), ("delete server", False)])
async def test_a_leaver_is_noted_on_a_closed_server_unless_that_is_being_deleted(floor, closed_by, is_noted):
    await floor.do(ANN, wallets.claim_daily)
    await floor.run(lambda ctx: jobs.add(ctx, JobKind(closed_by), {"user_id": 1}, closes=True, due_at=0))
    assert await floor.run(leaderboard.update_members, {ANN: None}) == is_noted
