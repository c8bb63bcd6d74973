"""The staff log: what its channel is told, and when."""

import asyncio

import pytest

from bot.casino.admin import settings
from bot.casino.news import posts
from bot.chat.pages.page import LOSS
from tests.double import Permission
from tests.double.guilds import CATEGORY
from tests.double.roles import MANAGE_ROLES
from tests.harness import ADMIN, DAY, MINUTE, eventually, sql


@pytest.fixture
def settle(bot, casino, clock):
    """Let time pass, and wait until all that was due is done."""

    async def until_idle():
        clock.now += 10
        while sql(casino.path, "SELECT 1 FROM jobs WHERE due_at <= ? + 60", clock.now):
            await bot.services.dispatcher.run_due()
            await bot.announcer.post_waiting()
            clock.now += bool(
                sql(casino.path, "SELECT 1 FROM jobs WHERE kind LIKE 'post%' AND state NOT LIKE '%taken%'")
            )

    return lambda: asyncio.wait_for(until_idle(), 10)


@pytest.fixture
async def staff(guild, configure, settle):
    """The staff log's channel, with nothing in it."""
    channel = guild.add_channel("staff")
    await configure(staff_log=channel.id)
    await settle()
    channel.messages[0].delete()
    return channel


def told(channel):
    return "\n".join(message.text for message in channel.messages if not message.private)


async def test_an_entry_says_who_gave_what_to_whom_and_why(staff, boss, ann, settle):
    await boss.slash("casino grant", member=ann, amount="250", reason="quiz night")
    await settle()
    assert "Boss granted 250 chips to Ann: quiz night" in told(staff)
    assert "⚠️" not in told(staff)


async def test_an_admins_gift_to_themselves_stands_out(staff, boss, settle):
    await boss.slash("casino grant", member=boss, amount="250")
    await settle()
    assert "⚠️ **An admin's own chips**\nBoss granted 250 chips to Boss" in told(staff)
    assert staff.messages[0].embeds[0]["color"] == LOSS


async def test_a_change_of_channel_is_told_once_in_each(staff, guild, configure, settle):
    other = guild.add_channel("other")
    await configure(staff_log=other.id, hints="off")
    await settle()
    for channel in (staff, other):
        assert told(channel).count("⚠️ **The staff log was changed**") == 1
        assert f"to <#{other.id}>" in told(channel)
    assert ("hints" in told(staff), "hints" in told(other)) == (False, True)


async def test_turning_it_off_at_once_hides_nothing_done_before(staff, boss, configure, settle):
    await boss.slash("casino grant", member=boss, amount="250")
    await configure(staff_log="off")
    await settle()
    assert "granted 250" in told(staff)
    assert "to off" in told(staff)


async def test_turning_it_on_again_at_once_is_told_too(staff, configure, settle):
    await configure(staff_log="off", hints="off")
    await configure(staff_log=staff.id)
    await settle()
    assert told(staff).count("The staff log was changed") == 2


async def test_a_burst_of_the_longest_entries_takes_few_posts_and_pings_nobody(staff, guild, ann, settle):
    boss, member = guild.member("_" * 32, admin=True), guild.member("*" * 32)
    for amount in range(1, 18):
        await boss.slash(
            "casino set", member=member, amount=str(amount), reason=f"@everyone {ann.mention}".ljust(200, "*")
        )
    await settle()
    assert [len(message.embeds[0]["fields"]) for message in staff.messages] == [8, 8, 1]
    assert all(told(staff).count(f" to {amount}, ") == 1 for amount in range(1, 18))
    assert not any(message.pings for message in staff.messages)


async def test_an_entry_does_not_join_a_post_that_may_have_arrived(staff, boss, ann, casino, settle):
    await boss.slash("casino grant", member=ann, amount="1")
    ((job_id,),) = sql(casino.path, "SELECT id FROM jobs WHERE kind = 'post log'")
    sql(casino.path, "UPDATE jobs SET state = json_set(state, '$.is_taken', 1) WHERE id = ?", job_id)
    await boss.slash("casino grant", member=ann, amount="2")
    await settle()
    assert len(staff.messages) == 2


async def test_a_post_is_not_taken_while_its_casino_is_closed(floor, casino, guild, clock):
    await floor.do(ADMIN, settings.change, "staff_log", str(guild.channel.id), guild_id=guild.id)
    clock.now += MINUTE
    ((_, job_id),) = await floor.run(posts.waiting)
    sql(
        casino.path,
        "INSERT INTO jobs (casino_id, kind, state, closes, due_at, saved_at) VALUES (?, 'undo', '{}', 1, 0, 0)",
        guild.id,
    )
    assert not await casino.run(posts.take, guild.id, job_id)
    sql(casino.path, "DELETE FROM jobs WHERE closes")
    assert await casino.run(posts.take, guild.id, job_id)


async def test_a_tournament_is_logged(staff, boss, settle):
    await boss.click(await boss.slash("casino tournament", prize="300"), "Start it")
    await settle()
    assert "Boss started a tournament, with 300 chips" in told(staff)


async def test_the_end_of_a_timed_bar_is_logged(staff, boss, ann, clock, settle):
    await boss.slash("moderate bar", member=ann, duration="1 day")
    clock.now += DAY
    await settle()
    assert "The bar on Ann ran out" in told(staff)
    assert "The bar on Ann ran out" in (await boss.slash("moderate log", action="bars")).text


async def test_a_member_who_deleted_their_data_is_not_named(staff, boss, ann, clock, settle):
    await boss.slash("moderate bar", member=ann, duration="1 day", reason="a secret")
    await ann.click(await ann.click(await ann.slash("privacy"), "Delete"), "Delete")
    clock.now += DAY
    await settle()
    assert told(staff).count("A former member") == 2
    assert "secret" not in told(staff)


async def test_the_staff_hear_that_announcements_have_stopped(staff, guild, boss, configure, settle):
    news = guild.add_channel("news")
    await configure(announcements=news.id)
    news.permissions &= ~Permission.SEND_MESSAGES
    await boss.click(await boss.slash("casino tournament"), "Start it")
    await settle()
    assert told(staff).count("has stopped announcing. Allow it View Channel") == 1


async def test_the_staff_hear_that_the_champions_role_has_stopped(staff, guild, ann, stack, configure, clock, settle):
    await guild.bot_role.edit(permissions=guild.bot_role.permissions | MANAGE_ROLES)
    role = guild.add_role("Champion")
    stack("TS 9H TD 9C")
    await configure(rules="decks=1,reshuffle_at=always", pictures="off", champion_role=role.mention)
    await ann.click(await ann.slash("bet", amount="10"), "Stay")
    await role.edit(permissions=1 << 13)  # Manage Messages.
    clock.now += 7 * DAY
    await settle()
    assert "`champion_role`\nThe role has gained a moderator's powers" in told(staff)


async def test_the_shops_stopped_roles_share_one_warning(staff, guild, boss, ann, settle):
    await guild.bot_role.edit(permissions=guild.bot_role.permissions | MANAGE_ROLES)
    roles = [guild.add_role(name) for name in ("Gold", "Silver")]
    for role in roles:
        await boss.slash("casino sell", role=role, price="100")
    await guild.bot_role.edit(permissions=guild.bot_role.permissions & ~MANAGE_ROLES)
    await ann.slash("shop")
    await settle()
    (warning,) = [message.text for message in staff.messages if "stopped working" in message.text]
    assert all(role.mention in warning for role in roles)
    assert "It needs Manage Roles" in warning


async def test_a_text_channel_can_be_chosen_by_its_name(boss, guild):
    staff = guild.add_channel("staff")
    guild.add_channel("staff rooms", kind=CATEGORY)
    suggested = await boss.autocomplete("casino settings", focused="value", name="staff_log", value="staff")
    assert [choice.label for choice in suggested] == ["#staff"]
    assert f"<#{staff.id}>" in (await boss.slash("casino settings", name="staff_log", value="#staff")).text


async def test_a_channel_that_the_bot_cannot_view_is_refused(boss, guild):
    hidden = guild.add_channel("staff", hidden=True)
    assert "cannot post" in (await boss.slash("casino settings", name="staff_log", value=str(hidden.id))).text


async def test_a_lost_staff_log_shows_in_the_settings_until_it_is_set_again(staff, boss, configure, settle):
    staff.permissions &= ~Permission.SEND_MESSAGES
    await configure(hints="off")
    await settle()
    assert "has stopped the staff log" in (await boss.slash("casino settings")).text
    staff.permissions |= Permission.SEND_MESSAGES
    await configure(staff_log=staff.id)
    await settle()
    assert "The staff log was changed" in told(staff)
    assert "⚠️" not in (await boss.slash("casino settings")).text


async def test_an_undone_season_is_announced_where_the_season_was(guild, boss, ann, configure, settle):
    news, later = guild.add_channel("news"), guild.add_channel("later")
    await configure(announcements=news.id)
    await ann.slash("daily")
    await boss.click(await boss.slash("casino season"), "Start it")
    await settle()
    await configure(announcements=later.id)
    page = await boss.slash("casino undo")
    await boss.click(await boss.select(page, page.options[0].value), "Undo")
    await settle()
    assert [message.embeds[0]["title"] for message in news.messages] == [
        "🏆 Season 1 is over",
        "The new season is undone",
    ]
    assert not later.messages


async def test_a_season_that_is_undone_before_its_post_is_never_announced(
    guild, boss, ann, configure, settle, discord, clock
):
    news = guild.add_channel("news")
    await configure(announcements=news.id)
    await ann.slash("daily")
    discord.fail_next(503, route="channel_post")
    await boss.click(await boss.slash("casino season"), "Start it")
    await eventually(lambda: discord.refusals)
    page = await boss.slash("casino undo")
    await boss.click(await boss.select(page, page.options[0].value), "Undo")
    clock.now += 2 * MINUTE
    await settle()
    assert "is over" not in told(news)
