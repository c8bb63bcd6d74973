"""What a server is told unasked, and its champion's role."""

import asyncio
import json

import pytest

from bot.casino.admin import seasons, settings
from bot.casino.dispatcher import Dispatcher
from bot.casino.members import privacy
from bot.casino.members.download import member_json
from bot.casino.news import posts
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.chat.background.announcer import Announcer
from bot.chat.delivery import RenderedMessage
from bot.model import HouseAccount
from bot.store import ledger
from tests.double import Permission
from tests.double.roles import MANAGE_ROLES
from tests.harness import ADMIN, DAY, HOUR, MINUTE, eventually, sql

MANAGE_MESSAGES, MENTION_EVERYONE = 1 << 13, 1 << 17
ANN_20_DEALER_18 = "TS 9H TD 9C"


@pytest.fixture
def news(guild):
    return guild.add_channel("news")


@pytest.fixture
def role(guild):
    guild.bot_role.permissions |= MANAGE_ROLES
    return guild.add_role("Champion")


@pytest.fixture
async def win(news, role, stack, configure):
    stack(ANN_20_DEALER_18)
    await configure(rules="decks=1,reshuffle_at=always", pictures="off")

    async def play(member, amount):
        await member.click(await member.slash("bet", amount=str(amount)), "Stay")

    return play


def texts(channel):
    return [message.text for message in channel.messages if not message.private]


async def set_to(boss, name, value):
    return (await boss.slash("casino settings", name=name, value=str(value))).text


async def test_the_week_is_told_once_and_the_role_follows_its_winners(win, news, role, guild, configure, settle):
    ann, bob, cat, dan = map(guild.member, ("**Ann**", "Bob", "Cat", "Dan"))
    await configure(announcements=news.id, champion_role=role.mention)
    for member, amount in ((ann, 50), (bob, 50), (cat, 20), (dan, 10)):
        await win(member, amount)
    await settle(4 * DAY + 12 * HOUR - 2 * MINUTE)  # From Wednesday's noon.
    assert (texts(news), role.holder_ids) == ([], set())
    await settle(2 * MINUTE)
    (told,) = texts(news)
    assert "🥇 \\*\\*Ann\\*\\* · **+50**\n🥇 Bob · **+50**\n🥉 Cat · **+20**\n" in told
    assert "2 Mar 2026 to 8 Mar 2026" in told
    assert role.holder_ids == {ann.id, bob.id}
    await configure(time_zone="UTC-5")  # Where it is Sunday again.
    await settle(HOUR)
    await settle(6 * HOUR)
    await win(cat, 5)
    await settle(7 * DAY)
    assert (len(texts(news)), role.holder_ids) == (2, {cat.id})
    await configure(champion_role="off")
    await settle()
    assert not role.holder_ids


async def test_yesterdays_challenge_is_told_by_one_of_two_processes(news, bot, ann, configure, casino, clock, discord):
    await configure(announcements=news.id, pictures="off")
    page = await ann.slash("challenge")
    while "Share" not in page.labels:
        await ann.click(page, page.labels[0])
    clock.now += DAY
    async with CasinoRunner(casino.path, Settings(), clock) as other:
        await asyncio.gather(*(Dispatcher(each).run_due() for each in (casino, other)))
        await asyncio.gather(*(Announcer(bot, each).post_waiting() for each in (casino, other)))
    await eventually(lambda: texts(news))
    assert discord.requests["channel_post"] == 1
    assert "🥇 Ann" in texts(news)[0]
    assert "1 of 10" in (await ann.click(news.messages[0], "Try today's")).text


@pytest.mark.parametrize(("has_arrived", "seconds_off"), [(False, HOUR), (True, 2 * MINUTE)])
async def test_a_post_is_made_once_though_the_bot_died_sending_it(
    news, running, guild, floor, casino, clock, monkeypatch, has_arrived, seconds_off
):
    deliver, has_died = RenderedMessage.deliver, asyncio.Event()

    async def die(*args, **kwargs):
        if has_arrived:
            await deliver(*args, **kwargs)
        has_died.set()
        raise asyncio.CancelledError  # Nothing catches it, so nothing more is written.

    async def do(use_case, *args):
        return await floor.do(ADMIN, use_case, *args, guild_id=guild.id)

    await do(settings.change, "announcements", str(news.id))
    await casino.run(ledger.set_wallets, guild.id, [(5, 100)], HouseAccount.IMPORT)
    await do(seasons.start, await do(seasons.propose))
    ((_, job_id),) = await floor.run(posts.waiting)
    with monkeypatch.context() as patch:
        patch.setattr(RenderedMessage, "deliver", die)
        async with running():
            await has_died.wait()
    clock.now += seconds_off
    async with running():
        await eventually(lambda: not sql(casino.path, "SELECT 1 FROM jobs WHERE id = ?", job_id))
    (told,) = texts(news)
    assert "Season 1 is over" in told
    assert "A member" in told
    assert "every wallet now holds **1,000 chips**" in told


async def test_a_post_outlasts_an_error_of_discords(news, boss, configure, settle, discord, bot):
    await configure(announcements=news.id)
    discord.fail_next(503, route="channel_post")
    await boss.click(await boss.slash("casino tournament"), "Start it")
    await eventually(lambda: discord.refusals and not bot.announcer._under_way)
    await settle(HOUR)
    assert (len(texts(news)), texts(boss.guild.channel)) == (1, [])


@pytest.mark.parametrize("is_deleted", [False, True])
async def test_a_lost_channel_is_shown_and_left_alone(win, news, boss, ann, configure, settle, discord, is_deleted):
    await configure(announcements=news.id, private_hands="on")
    await win(ann, 10)
    if is_deleted:
        news.delete()
    else:
        news.permissions &= ~Permission.SEND_MESSAGES
    await boss.click(await boss.slash("casino tournament", end="30 days"), "Start it")
    await settle()
    assert "Play 20 hands" in texts(boss.guild.channel)[0]
    tries = discord.requests["channel_post"]
    await settle(7 * DAY)
    assert discord.requests["channel_post"] == tries
    assert ("is gone" if is_deleted else "could not post") in (await boss.slash("casino settings")).text
    assert ("not a text channel" if is_deleted else "cannot post") in await set_to(boss, "announcements", news.id)
    mended = boss.guild.add_channel()
    assert "⚠️" not in await set_to(boss, "announcements", mended.id)
    await win(ann, 10)
    await settle(7 * DAY)
    assert len(texts(mended)) == 1


async def test_another_servers_channel_gets_nothing(boss, discord, floor, settle):
    theirs = discord.guild("Another").channel
    assert "not a text channel of this server" in await set_to(boss, "announcements", theirs.id)
    await floor.do(ADMIN, settings.change, "announcements", str(theirs.id), guild_id=boss.guild.id)
    await boss.click(await boss.slash("casino tournament"), "Start it")
    await settle()
    assert not texts(theirs)


async def test_a_role_is_refused_unless_it_is_harmless_and_both_could_give_it(boss, guild):
    plain, in_a_channel = guild.add_role("Plain"), guild.add_role("Janitor")
    guild.channel.allow(in_a_channel, MANAGE_MESSAGES)
    assert "the bot needs Manage Roles" in await set_to(boss, "champion_role", plain.mention)
    await guild.bot_role.edit(permissions=guild.bot_role.permissions | MANAGE_ROLES)
    for value, words in (
        ("<#123456789012345678>", "is not a role"),
        ("123456789012345678", "no such role"),
        (guild.id, "Nobody can give"),
        (guild.bot_role.mention, "Nobody can give"),
        (guild.admin_role_id, "`administrator`"),
        (guild.add_role("Crier", MENTION_EVERYONE).mention, "`mention_everyone`"),
        (in_a_channel.mention, "`manage_messages`"),
        (guild.add_role("Above the admin", position=200).mention, "You could not give"),
        (guild.add_role("Above the bot", position=70).mention, "only roles below its own"),
        ("@Plain", f"`champion_role` **{plain.mention}**"),
    ):
        assert words in await set_to(boss, "champion_role", value)
    await guild.roles[guild.admin_role_id].edit(permissions=1 << 5)  # Manage Server alone.
    assert "You could not give" in await set_to(boss, "champion_role", plain.mention)


async def test_a_lost_role_is_shown_and_not_tried_again(win, role, boss, ann, bob, configure, settle, discord, guild):
    async def week_won_by(member):
        await win(member, 10)
        await settle(7 * DAY)
        return (await boss.slash("casino settings")).text

    await configure(champion_role=role.mention)
    await settle()
    await week_won_by(ann)
    discord.fail_next(404, 10007, route="take_role")  # Unknown Member, which is no loss.
    assert "⚠️" not in await week_won_by(bob)
    role.holder_ids.discard(ann.id)
    await week_won_by(ann)
    await guild.bot_role.edit(position=0)
    assert "could not move the role" in await week_won_by(bob)
    await week_won_by(bob)
    assert (discord.requests["give_role"], discord.requests["take_role"], role.holder_ids) == (3, 2, {ann.id})
    await guild.bot_role.edit(position=50)
    await configure(champion_role=role.mention)
    await settle()
    assert role.holder_ids == {bob.id}
    await role.edit(permissions=MANAGE_MESSAGES)
    assert "gained a moderator's powers" in await week_won_by(ann)
    assert not role.holder_ids
    await role.edit(permissions=0)
    await configure(champion_role=role.mention)
    await settle()
    await role.delete()
    assert "The role is gone" in await week_won_by(bob)


async def test_a_champion_who_deletes_their_data_loses_the_role(win, role, ann, configure, settle, floor, casino):
    await win(ann, 10)
    await settle(7 * DAY)
    await configure(champion_role=role.mention)
    await settle()
    assert role.holder_ids == {ann.id}
    with reading(casino.path, ann.guild.id) as tx:
        assert json.loads("".join(member_json(tx, ann.id)))["champion_roles"] == [str(role.id)]
    confirmation_id = await floor.do(ann.id, privacy.propose_deletion, guild_id=ann.guild.id)
    await floor.do(ann.id, privacy.delete, confirmation_id, guild_id=ann.guild.id)
    await settle()
    assert (role.holder_ids, sql(casino.path, "SELECT * FROM given_roles")) == (set(), [])


async def test_a_winner_who_has_left_gives_way_to_the_next(win, news, role, guild, configure, settle):
    ann, bob = map(guild.member, ("Ann", "Bob"))
    await configure(announcements=news.id, champion_role=role.mention)
    for member, amount in ((ann, 50), (bob, 20)):
        await win(member, amount)
    guild.gone.add(ann.id)
    await settle(5 * DAY)
    assert role.holder_ids == {bob.id}
    assert "Ann" not in texts(news)[0]


async def test_the_week_waits_until_discord_says_who_is_there(win, news, ann, bob, guild, discord, configure, settle):
    await configure(announcements=news.id)
    await win(ann, 50)
    await win(bob, 20)
    guild.gone.add(ann.id)
    discord.fail_next(503, route="member")
    waiting = asyncio.create_task(settle(5 * DAY))
    await eventually(lambda: discord.refusals)
    await asyncio.sleep(0.2)
    await asyncio.gather(waiting, settle(MINUTE))
    (post,) = texts(news)
    assert ("Ann" in post, "Bob" in post) == (False, True)
