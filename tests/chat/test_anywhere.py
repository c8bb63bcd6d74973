"""Playing in DMs, group chats and servers that lack the bot."""

import json
from dataclasses import replace

import pytest

from tests.double import BotProcess, ClientRefusal
from tests.harness import assert_sound, eventually, sql

BOT_TOKEN_ROUTES = {"channel_edit", "channel_post", "channel_delete", "member"}


@pytest.fixture
async def discord(discord):
    discord.portal["integration_types_config"] = {"0": {}, "1": {}}
    yield discord
    assert not BOT_TOKEN_ROUTES & discord.requests.keys()


@pytest.fixture
def chat(discord):
    return discord.group_dm()


@pytest.fixture
def friends(chat):
    """Ann has installed the app, and Bob has not."""
    return chat.guest("Ann"), chat.guest("Bob", has_installed=False)


def saying(words):
    return lambda message: words in message.text


def places(discord, name):
    command = discord.commands[None][name]
    return command["contexts"], command["integration_types"]


@pytest.mark.parametrize(
    ("ticked", "anywhere", "expected"),
    [("01", True, ([0, 1, 2], [0, 1])), ("0", True, ([0, 1], [0])), ("01", False, ([0], [0]))],
)
async def test_commands_ask_for_what_the_portal_and_the_host_allow(
    running, discord, casino, ticked, anywhere, expected
):
    discord.portal["integration_types_config"] = {install: {} for install in ticked}
    casino.defaults = replace(casino.defaults, anywhere=anywhere)
    async with running():
        assert places(discord, "bet") == expected
        for name in ("casino", "moderate", "give", "leaderboard", "tournament"):
            assert places(discord, name) == ([0], [0])


async def test_an_app_for_users_alone_syncs_without_the_commands_of_servers(running, discord):
    discord.portal["integration_types_config"] = {"1": {}}
    async with running():
        assert places(discord, "bet") == ([0, 1, 2], [1])
        assert "casino" not in discord.commands[None]


async def test_an_install_that_is_unticked_later_is_no_longer_asked_for(bot, discord):
    discord.portal["integration_types_config"] = {"0": {}}
    await bot._check_commands()
    assert places(discord, "bet") == ([0, 1], [0])


async def test_old_buttons_stop_when_the_host_turns_it_off(bot, casino, friends):
    home = await friends[0].slash("blackjack")
    casino.defaults = replace(casino.defaults, anywhere=False)
    assert "played on a server" in (await friends[0].click(home, home.buttons[0])).text


@pytest.mark.parametrize("by", ["BLACKJACK_ANYWHERE", "DISCORD_GUILD_ID"])
async def test_a_wallet_from_dms_can_be_downloaded_and_deleted_after_the_host_ends_play(
    running, discord, guild, casino, by
):
    ann = discord.bot_dm().guest(guild.member("Ann"), has_installed=False)
    async with running():
        await ann.slash("daily")
    casino.defaults = replace(casino.defaults, anywhere=by != "BLACKJACK_ANYWHERE")
    async with running(guild.id if by == "DISCORD_GUILD_ID" else None):
        assert places(discord, "privacy")[0] == ([1] if by == "DISCORD_GUILD_ID" else [0, 1])
        page = await ann.slash("privacy")
        assert json.loads((await ann.click(page, "Download")).files[0].data)["anywhere"]["chips"] > 1000
        await ann.click(await ann.click(page, "Delete my data"), "Delete for good")
    assert not sql(casino.path, f"SELECT * FROM accounts WHERE id = {ann.id} AND balance > 0")


async def test_every_place_without_the_app_shares_one_wallet_apart_from_the_servers(discord, ann, stack):
    stack("TS 9H TD 9C")
    in_dm = discord.bot_dm().guest(ann, has_installed=False)
    hand = await in_dm.slash("bet", amount="100")
    assert hand.files
    await in_dm.click(hand, "Stay")
    for place in (discord.group_dm(), discord.other_server()):
        home = await place.guest(ann).slash("blackjack")
        assert "1,100 chips" in home.text
        assert "wallet for DMs" in home.text
    home = await ann.slash("blackjack")
    assert "1,000 chips" in home.text
    assert "This server's wallet" in home.text


@pytest.mark.parametrize(("place", "tells_channel"), [("group_dm", False), ("other_server", True)])
async def test_all_that_the_menu_offers_works(bot, discord, place, tells_channel, stack):
    stack("TS 9H TD 9C")
    place = getattr(discord, place)()
    place.tells_channel = tells_channel
    ann = place.guest("Ann")
    await ann.click(await ann.slash("bet", amount="10"), "Stay")
    offered = [option.value for option in (await ann.slash("blackjack")).options]
    assert not {"leaderboard", "tournament"} & set(offered)
    for name in [*offered, "daily", "chips"]:
        options = {"break": {"duration": "1 day"}, "table": {"bet": "10"}}.get(name, {})
        assert (await ann.slash(name, **options)).embeds, name


async def test_chips_says_which_wallet_it_shows(discord, ann):
    assert "This server's wallet" in (await ann.slash("chips")).text
    assert "wallet for DMs" in (await discord.group_dm().guest(ann).slash("chips")).text


async def test_the_rescue_works(bot, friends, stack):
    stack("TS TH 7D TC")
    ann = friends[0]
    await ann.slash("daily")
    hand = await ann.slash("bet", amount="all")
    await ann.click(hand, "Stay")
    await ann.click(hand, "Rescue")
    assert "**0 chips**" not in (await ann.slash("chips")).text


async def test_help_lists_nothing_for_the_admin_of_a_server_without_the_app(bot, discord):
    boss = discord.other_server().guest("Boss", admin=True)
    page = await boss.slash("help")
    assert "admins" not in [option.value for option in page.options]
    assert "/give" not in (await boss.select(page, "chips")).text
    with pytest.raises(ClientRefusal):
        await boss.slash("casino setup")


@pytest.mark.parametrize("command", ["chips", "stats"])
async def test_nobody_looks_another_up(bot, friends, command):
    ann, bob = friends
    assert "only yourself" in (await ann.slash(command, member=bob)).text
    assert (await ann.slash(command, member=ann)).embeds


async def test_a_servers_button_for_its_board_shows_none_once_the_app_is_gone(bot, friends):
    home = await friends[0].slash("blackjack")
    home.components[0]["components"][0]["custom_id"] = "open:leaderboard"
    assert "only on a server" in (await friends[0].click(home, home.buttons[0])).text


async def test_the_challenge_has_no_board_and_no_rank(bot, discord):
    for name in ("Stranger", "Ann"):
        member = discord.group_dm().guest(name)
        page = await member.slash("challenge")
        for _click in range(20):
            await member.click(page, page.buttons[0])
    assert "/10" in page.text
    assert not any(word in page.text for word in ("Stranger", "rank", "board"))


async def test_a_table_is_offered_only_in_its_own_chat(bot, discord, chat, friends):
    await friends[0].slash("table", bet="10")
    assert "/channels/@me/" in (await chat.guest("Cat").slash("table", bet="10")).text
    assert "Ann" not in (await discord.group_dm().guest("Dan").slash("table", bet="10")).text


async def test_a_nickname_from_another_server_does_not_show_at_a_table(bot, discord, friends):
    ann, bob = friends
    table = await ann.slash("table", bet="10")
    elsewhere = discord.other_server().guest(ann)
    elsewhere.payload = lambda plain=elsewhere.payload: plain() | {"nick": "Secret"}
    await elsewhere.slash("daily")
    await bob.click(table, "Join")
    assert "Ann" in table.text
    assert "Secret" not in table.text


async def test_a_duel_is_for_honour(bot, friends):
    ann, bob = friends
    assert "Duels here are for honour" in (await ann.slash("duel", member=bob, stake="10")).text


async def test_a_challenge_tells_nothing_of_the_member_who_is_named(bot, discord, friends):
    ann, bob = friends
    elsewhere = discord.group_dm().guest(bob)
    await elsewhere.slash("duel")
    await elsewhere.click(await elsewhere.slash("break", duration="1 day"), "Start my break")
    assert "Accept" in (await ann.slash("duel", member=bob)).labels


@pytest.mark.parametrize(("command", "options"), [("table", {"bet": "100"}), ("duel", {})])
async def test_a_game_that_discord_keeps_private_is_called_off(bot, discord, casino, command, options):
    server = discord.other_server()
    ann = server.guest("Ann")
    server.muted.add(ann.id)
    await ann.slash(command, **options)
    await eventually(lambda: any("called off" in message.text for message in server.channel.messages))
    assert len(server.channel.messages) == 1
    assert not sql(casino.path, "SELECT * FROM live_messages")
    assert "**1,000 chips**." in (await ann.slash("chips")).text


async def test_automod_refusing_an_edit_is_explained(bot, discord, stack):
    stack("TS 9H TD 9C")
    server = discord.other_server()
    ann = server.guest("Ann")
    hand = await ann.slash("bet", amount="100")
    server.automod_blocks = True
    assert "AutoMod" in (await ann.click(hand, "Stay")).text
    assert "1,100" in (await ann.slash("chips")).text


async def test_a_hand_whose_token_has_run_out_is_not_deleted_with_the_bots_token(bot, discord, stack, monkeypatch):
    stack("TS 9H TD 9C")
    monkeypatch.setattr("bot.chat.delivery._TOKEN_SECONDS", 0)
    ann = discord.other_server().guest("Ann")
    old = await ann.slash("bet", amount="100")
    await ann.slash("hand")
    await eventually(lambda: not bot.services.traffic.total)
    assert not old.deleted


async def test_a_lobby_that_nobody_can_see_returns_its_bets_and_says_so_at_the_next_click(
    bot, discord, casino, clock, friends
):
    ann, bob = friends
    table = await ann.slash("table", bet="100")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE message_id"))
    discord.expire_tokens()
    clock.now += 31
    await eventually(lambda: not sql(casino.path, "SELECT * FROM live_messages"))
    assert "**1,000 chips**." in (await ann.slash("chips")).text
    assert "This table is closed" in (await bob.click(table, "Join")).text


async def test_a_round_that_ended_unseen_shows_its_result_at_the_next_click(
    bot, discord, casino, clock, friends, stack
):
    stack("TS 9H TD 9C")
    ann = friends[0]
    table = await ann.slash("table", bet="100")
    await ann.click(table, "Deal")
    await table.until(saying("Time runs out"))
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE shown = version"))
    discord.expire_tokens()
    clock.now += 61
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE is_lost"))
    clock.now += 61
    await eventually(lambda: not sql(casino.path, "SELECT * FROM live_messages"))
    await ann.click(table, "Hit")
    assert "This table is closed" in table.text
    assert "+100" in table.text


async def test_a_break_can_be_made_to_hold_everywhere(discord, ann, bob):
    begun = await ann.click(await ann.slash("break", duration="1 day"), "Start my break")
    in_dm, on_a_new_server = discord.group_dm().guest(ann), discord.guild().member("Ann", id=ann.id)
    assert "holds everywhere" in (await ann.click(begun, "Make it hold everywhere")).text
    for member in (in_dm, on_a_new_server):
        assert "on a break" in (await member.slash("bet", amount="1")).text
    assert (await bob.slash("bet", amount="1")).embeds


async def test_an_earlier_break_is_offered_for_everywhere_until_it_holds_there(bot, friends):
    ann = friends[0]
    await ann.click(await ann.slash("break", duration="3 days"), "Start my break")
    await ann.click(await ann.slash("break", duration="1 day"), "Make it hold everywhere")
    assert not (await ann.slash("break", duration="1 day")).buttons


async def test_the_download_in_a_dm_has_every_server(discord, ann, bob):
    other = discord.guild().member("Ann", id=ann.id)
    for member in (ann, other, discord.guild().member("Bob", id=bob.id)):
        await member.slash("daily")
    in_dm = discord.bot_dm().guest(ann)
    data = json.loads((await in_dm.click(await in_dm.slash("privacy"), "Download")).files[0].data)
    assert {each["server"]: each["chips"] for each in data["servers"]} == {
        str(member.guild.id): 1200 for member in (ann, other)
    }
    assert data["anywhere"]["chips"] is None


@pytest.mark.parametrize(("button", "wallets_left"), [("Delete my data", 1), ("Delete everywhere", 0)])
async def test_a_deletion_in_a_dm_reaches_servers_only_if_asked_to(discord, casino, ann, button, wallets_left):
    in_dm = discord.bot_dm().guest(ann)
    for member in (ann, in_dm):
        await member.slash("daily")
    prompt = await in_dm.click(await in_dm.slash("privacy"), button)
    assert "Your data is deleted" in (await in_dm.click(prompt, "Delete for good")).text
    assert len(sql(casino.path, "SELECT * FROM accounts WHERE id = ?", ann.id)) == wallets_left


async def test_two_friends_play_a_duel_and_a_table_through_a_kill(discord, guild, friends, tmp_path):
    ann, bob = friends
    path, on_servers = tmp_path / "blackjack.db", "SELECT * FROM accounts WHERE casino_id = ?"

    async def stay(message):
        for member in friends:
            if any(button.label.startswith("Stay") and not button.disabled for button in message.buttons):
                await member.click(message, "Stay")

    async with BotProcess(discord, cwd=tmp_path) as process:
        for member in friends:
            await guild.member(member.name, id=member.id).slash("daily")
        before = sql(path, on_servers, guild.id)
        duel, table = await ann.slash("duel", member=bob), await ann.slash("table", bet="100")
        await bob.click(duel, "Accept")
        await ann.click(duel, "10")
        await bob.click(table, "Join")
        await process.kill()
        await process.start()
        await ann.click(table, "Deal")
        await stay(table)
        await table.until(saying("Next round"))
        await bob.click(duel, "10")
        while "Rematch" not in duel.labels:
            await stay(duel)
            for member in friends:
                if "10" in duel.labels:
                    await member.click(duel, "10")
        assert "scope=applications.commands&integration_type=1" in process.output
        assert "ERROR" not in process.output
    assert sql(path, "SELECT played FROM entries") == [(7,), (7,)]
    assert sql(path, "SELECT count(net) FROM seats WHERE casino_id = 1") == [(2,)]
    assert sql(path, on_servers, guild.id) == before
    assert_sound(path)
