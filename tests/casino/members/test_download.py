"""A member's download and deletion reach every table that can name them."""

import json

import pytest

from bot.casino import dispatcher, jobs
from bot.casino.admin import chips
from bot.casino.coach import challenge, grades, practice
from bot.casino.contests import duels
from bot.casino.economy import imports, shop
from bot.casino.members import download, privacy
from bot.casino.play import hands, tables
from bot.model import AdminAction, ChallengeAnswer, LogEntry, Look
from bot.store import given_roles, log
from bot.store.challenges import Drill
from bot.store.given_roles import GivenRole
from engine import Move
from tests.casino import tournament_play
from tests.harness import ADMIN, ANN, BOB, GUILD, sql, tables_that_name

WHERE_IN_DOWNLOAD = {
    "accounts": "chips",
    "attempts": "challenges",
    "given_roles": "champion_roles",
    "purchases": "purchases",
    "drills": "practice",
    "entries": "contests",
    "mistakes": "habits",
    "imported_balances": "waiting_imports",
    "log": "admin_log",
    "member_days": "days",
    "members": "member",
    "confirmations": "waiting_confirmations",
    "seats": "rounds",
    "tables": "tables_opened",
    "stats": "weeks",
    "transfers": "ledger",
    "winners": "seasons",
}
TABLES_WITH_A_MEMBER = """
    SELECT list.name FROM sqlite_schema AS list, pragma_table_info(list.name) AS info
    WHERE list.type = 'table' AND info.name = 'user_id'"""


async def downloaded(floor, user=ANN):
    return await floor.run(lambda ctx: json.loads("".join(download.member_json(ctx, user))))


async def delete(floor):
    await floor.do(ANN, privacy.delete, await floor.do(ANN, privacy.propose_deletion))


async def try_the_challenge(floor):
    mark = (await floor.do(ANN, challenge.begin)).challenge.fingerprint
    await floor.do(ANN, challenge.answer, mark, 0, ChallengeAnswer(Move.HIT, 5))


async def practise(floor):
    await floor.do(ANN, practice.keep, 1, Drill("hard 16", 10, "H", 1, 1, 0), 0)


async def be_challenged(floor):
    await floor.do(BOB, duels.challenge, ANN, "Member 1", None)


async def wait_in_an_import(floor):
    await floor.run(imports.stage, await floor.run(imports.begin), [(ANN, 77)], {ANN: "Member 1"})


async def test_all_that_names_a_member_is_downloaded_and_deleted(floor, stack):
    stack("5S 6H 5D TC 9C")
    path = floor.casino.path
    await floor.do(ANN, hands.bet, "100")
    await floor.do(ANN, hands.play, Move.STAY)  # On 10, which makes a habit. The dealer busts.
    await grades.grade_pending(floor.casino, GUILD, ANN, 1)
    await floor.new_season()
    await floor.do(ADMIN, chips.adjust_or_ask, AdminAction.GRANT, ANN, "Member 1", "5", "")
    await floor.do(ADMIN, chips.adjust_or_ask, AdminAction.GRANT, ANN, "Member 1", "1m", "A secret")
    await floor.do(ANN, privacy.propose, "1 hour")
    await floor.do(ANN, tables.open_table, "10")
    await floor.run(given_roles.save, GivenRole(ANN, 55, is_champion=True, is_given=True))
    await floor.do(ANN, shop.buy, (await floor.do(ANN, shop.quote, Look.RUBY)).confirmation_id)
    for doing in (try_the_challenge, practise, be_challenged, wait_in_an_import):
        await doing(floor)
    assert {name for (name,) in sql(path, TABLES_WITH_A_MEMBER)} <= tables_that_name(path, ANN)
    assert tables_that_name(path, ANN) == set(WHERE_IN_DOWNLOAD)

    mine = await downloaded(floor)
    assert [field for field in WHERE_IN_DOWNLOAD.values() if not mine.get(field)] == []
    assert [(week["monday"], week["net"]) for week in mine["weeks"]] == [("2026-03-02", 100)]
    assert mine["waiting_imports"] == [{"chips": 77, "name": "Member 1"}]
    assert [(each["kind"], each["detail"]) for each in mine["waiting_confirmations"]] == [
        ("grant", None),
        ("break", '{"seconds": 3600}'),
    ]

    await delete(floor)
    assert tables_that_name(path, ANN) == {"members", "attempts", "jobs"}  # The job takes the role back.
    assert not tables_that_name(path, "Member 1'", "A secret")


@pytest.mark.parametrize("doing", [try_the_challenge, practise, be_challenged, wait_in_an_import])
async def test_one_with_no_wallet_is_known_by_anything_that_is_stored(floor, doing):
    await floor.set(min_bet=1)
    assert not await floor.run(download.is_known, ANN)
    await doing(floor)
    assert await floor.run(download.is_known, ANN)


async def test_an_admin_can_download_whatever_they_did(floor):
    await floor.set(min_bet=1)
    for deed in AdminAction:
        await floor.run(log.add, LogEntry(0, ANN, deed, amount=1, before=0))
    assert len({entry["deed"] for entry in (await downloaded(floor))["admin_log"]}) == len(AdminAction)


async def test_what_goes_on_during_a_deletion_leaves_nothing_behind(floor, stack, clock, monkeypatch):
    stack("TS 9H TD 9C")
    await floor.set(rules="decks=1,reshuffle_at=always")
    await floor.do(ANN, hands.bet, "1")
    await floor.do(ANN, hands.play, Move.STAY)
    await tournament_play.end(floor, await tournament_play.start(floor))
    contest = await tournament_play.start(floor)
    await tournament_play.win(floor, contest, ANN, 250)
    clock.now = contest.ends_at
    confirmation_id = await floor.do(ANN, privacy.propose_deletion)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "SLICE_SECONDS", 0)
        (await floor.casino.answer(privacy.delete, floor.request(ANN), confirmation_id)).result()
    assert await grades.grade_pending(floor.casino, GUILD, ANN, 1)
    ((ending,),) = sql(floor.casino.path, "SELECT id FROM jobs WHERE kind = 'end tournament'")
    while not await floor.run(dispatcher.next_slice, ending):
        pass
    await floor.dispatcher.finish(GUILD)
    kept = (await downloaded(floor))["member"]
    assert (kept["erased_at"], kept["best_in_a_row"], await floor.chips(ANN)) == (clock.now, 0, 0)
