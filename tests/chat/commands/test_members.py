"""/moderate: bars, hiding, a member's page, the list and the log."""

import pytest

from bot.casino.admin import log
from bot.model import AdminAction
from tests.double import ClientRefusal
from tests.double.roles import MANAGE_ROLES
from tests.double.wire import ORDINARY
from tests.harness import DAY, HOUR, eventually, sql


@pytest.fixture
def mod(bot, guild):
    """A member who has been handed /moderate, and nothing else."""
    member = guild.member("Mod")
    member.delegated.add("moderate")
    return member


@pytest.fixture
async def rich(boss, ann, bob):
    for member, amount in ((ann, "9000"), (bob, "8000")):
        await boss.slash("casino set", member=member, amount=amount, reason="Luck")


async def test_a_moderator_can_bar_but_cannot_make_chips(mod, ann):
    assert "**Ann** is barred" in (await mod.slash("moderate bar", member=ann)).text
    with pytest.raises(ClientRefusal, match="may not use"):
        await mod.slash("casino grant", member=mod, amount="1")


@pytest.mark.parametrize(("command", "options"), [("unbar", {}), ("bar", {"duration": "1 min"})])
async def test_nobody_lifts_or_shortens_their_own_bar(boss, mod, command, options):
    await boss.slash("moderate bar", member=mod)
    assert "Ask another moderator" in (await mod.slash(f"moderate {command}", member=mod, **options)).text
    assert "You are barred" in (await mod.slash("bet", amount="1")).text


async def test_nobody_lifts_their_own_hiding(boss, mod):
    await boss.slash("moderate hide", member=mod)
    assert "Ask another moderator" in (await mod.slash("moderate unhide", user_id=str(mod.id))).text


async def pass_time(clock, casino, seconds):
    clock.now += seconds
    await eventually(lambda: not sql(casino.path, "SELECT 1 FROM jobs WHERE due_at <= ?", clock.now))


async def test_a_bar_with_a_length_ends_by_itself(mod, ann, clock, casino):
    ends = clock.now + 12 * HOUR
    await mod.slash("moderate bar", member=ann, duration="12 hours")
    await pass_time(clock, casino, 12 * HOUR - 1)
    assert f"The bar ends <t:{ends}:R>" in (await ann.slash("bet", amount="1")).text
    await pass_time(clock, casino, 1)
    assert not (await ann.slash("bet", amount="1")).private


@pytest.mark.parametrize("longer", [{}, {"duration": "2 days"}])
async def test_a_bar_that_was_made_longer_outlasts_its_first_end(mod, ann, clock, casino, longer):
    await mod.slash("moderate bar", member=ann, duration="1 hour")
    await mod.slash("moderate bar", member=ann, **longer)
    await pass_time(clock, casino, DAY)
    assert "You are barred" in (await ann.slash("bet", amount="1")).text


async def test_deleting_ones_data_keeps_the_end_of_a_bar(mod, ann, clock):
    await mod.slash("moderate bar", member=ann, duration="1 hour", reason="Spam")
    await ann.click(await ann.click(await ann.slash("privacy"), "Delete my data"), "Delete for good")
    text = (await mod.slash("moderate list")).text
    assert (f"ends <t:{clock.now + HOUR}:R>" in text, "Spam" in text) == (True, False)


@pytest.mark.parametrize("duration", ["0 min", "2 years"])
async def test_a_bars_length_has_limits(mod, ann, duration):
    assert "from a minute to a year" in (await mod.slash("moderate bar", member=ann, duration=duration)).text


async def test_the_list_says_who_is_barred_or_hidden_and_why(mod, ann, bob):
    assert "Nobody is" in (await mod.slash("moderate list")).text
    await mod.slash("moderate hide", member=bob, reason="Staff")
    await mod.slash("moderate bar", member=ann, reason="Spare accounts")
    text = (await mod.slash("moderate list")).text
    assert "**Ann**\nBarred · by Mod: Spare accounts\n\n**Bob**\nHidden · by Mod: Staff" in text


async def test_a_members_page_shows_the_latest_reason(mod, ann):
    for command, reason in (("bar", "Old"), ("unbar", "Sorry"), ("bar", "Again")):
        await mod.slash(f"moderate {command}", member=ann, reason=reason)
    assert "Barred · by Mod: Again" in (await mod.slash("moderate member", member=ann)).text


async def test_the_log_keeps_its_filters_from_page_to_page(boss, mod, ann, bob):
    await mod.slash("moderate bar", member=ann)
    for amount in range(1, 7):
        for member in (ann, bob):
            await boss.slash("casino grant", member=member, amount=str(amount))
    page = await mod.slash("moderate log", member=ann, action="chips")
    assert (page.text.count("to Ann"), "Bob" in page.text) == (5, False)
    await mod.click(page, "Older")
    assert (page.text.count("Boss granted"), "barred" in page.text) == (1, False)


def test_the_log_can_be_filtered_for_every_action():
    assert sorted(action for kind in log.KINDS.values() for action in kind) == sorted(AdminAction)


@pytest.mark.parametrize("command", ["bar", "hide"])
async def test_a_barred_or_hidden_champion_loses_the_role_at_once(mod, ann, guild, configure, stack, clock, command):
    await guild.bot_role.edit(permissions=ORDINARY | MANAGE_ROLES)
    role = guild.add_role("Champion")
    stack("AS 9H KD 9C")
    await ann.slash("bet", amount="100")
    clock.now += 7 * DAY
    await configure(champion_role=role.mention)
    await eventually(lambda: role.holder_ids == {ann.id})
    await mod.slash(f"moderate {command}", member=ann)
    await eventually(lambda: not role.holder_ids)


async def test_a_members_page_traces_their_chips(rich, boss, ann, bob):
    await bob.slash("give", member=ann, amount="300")
    assert "Bob → Ann · **300**" in (await boss.click(await boss.slash("casino economy"), "Details")).text
    traced = (await boss.slash("moderate member", member=ann)).text
    for line in ("9,300 chips", "Admins: **+8,000**", "Starting chips: **+1,000**", "Bob · **300**"):
        assert line in traced


async def test_a_member_must_be_named_in_one_valid_way(boss, ann, bob):
    for options, answer in (
        ({}, "one of the two"),
        ({"member": bob, "user_id": str(ann.id)}, "one of the two"),
        ({"user_id": "Ann"}, "not a user's id"),
        ({"user_id": "9" * 19}, "not a user's id"),
        ({"user_id": "1" * 18}, "Nobody with that id"),
    ):
        assert answer in (await boss.slash("moderate hide", **options)).text


async def test_a_hidden_member_is_off_the_board_until_put_back(rich, boss, ann, bob):
    hidden = await boss.slash("moderate hide", user_id=ann.mention, reason="Spare accounts")
    assert "**Ann** is off every board" in hidden.text
    assert "hidden already" in (await boss.slash("moderate hide", member=ann)).text
    assert "Ann: not on this board" in (await ann.slash("leaderboard")).text
    await boss.slash("moderate unhide", user_id=f" {ann.id} ")
    assert "` 1` Ann" in (await bob.slash("leaderboard")).text
    logged = (await boss.slash("moderate log")).text
    assert "from the boards: Spare accounts" in logged
    assert "back on the boards" in logged
