"""`blackjack run` as a process of its own, pointed at the double."""

import asyncio
import os
import random
import re
import subprocess
import sys

import pytest

from bot.casino.admin import settings
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from engine.rules import PRESETS
from tests.double import BotProcess, Double
from tests.harness import ROOT, Floor, assert_sound, blackjack, eventually, shown_net, shown_round, sql


@pytest.fixture
async def discord():
    async with Double() as double:
        yield double
    assert not double.violations


async def move(member, hand, rng):
    return await member.click(
        hand, rng.choice([label for label in hand.labels if not re.match("Hint|Half|Twice|Max|Other", label)])
    )


async def test_whole_shoes_under_every_preset_with_the_bot_killed_mid_hand(discord, tmp_path):
    discord.validate, discord.shards = False, 2
    players = {preset: discord.guild().member("Ann", admin=True) for preset in PRESETS}
    rng, hands, nets = random.Random(2), {}, dict.fromkeys(PRESETS, 0)

    async def play(preset, is_enough):
        ann, hand = players[preset], hands[preset]
        while not is_enough(hand):
            if "Bet again" in hand.labels[0]:
                nets[preset] += shown_net(hand)
            await move(ann, hand, rng)

    async with CasinoRunner(tmp_path / "blackjack.db", Settings()) as casino:  # A preview takes seconds to solve.
        floor = Floor(casino)
        for preset, ann in players.items():
            await floor.do(ann.id, settings.change, "rules", preset, guild_id=ann.guild.id)
    async with BotProcess(discord, tmp_path, {"BLACKJACK_STARTING_CHIPS": "100k"}) as bot:
        for preset, ann in players.items():
            if preset != "vegas":  # Pictures take much of the time, and one server shows that they are sent.
                await ann.slash("casino settings", name="pictures", value="off")
            hands[preset] = await ann.slash("bet", amount="11")
            await play(preset, lambda hand: "Hit" in hand.labels)
        first_rounds = {preset: shown_round(hand) for preset, hand in hands.items()}
        await bot.kill()
        await bot.start()

        def is_new_shoe_done(preset):
            return lambda hand: (
                "Freshly shuffled" in hand.text
                and "Bet again" in hand.labels[0]
                and shown_round(hand) != first_rounds[preset]
            )

        await asyncio.gather(*(play(preset, is_new_shoe_done(preset)) for preset in PRESETS))
        assert await bot.terminate() == 0

    for preset, hand in hands.items():
        last = shown_net(hand)
        assert f"Balance **{100_000 + nets[preset] + last:,}**" in hand.text
    assert sql(tmp_path / "blackjack.db", "SELECT count(DISTINCT casino_id) FROM shoes WHERE is_retired") == [(5,)]
    assert_sound(tmp_path / "blackjack.db")
    assert discord.syncs == 1
    assert "permissions=274877959168" in bot.output
    assert bot.output.rstrip().endswith("Stopped.")
    assert f"The database is {tmp_path / 'blackjack.db'}" in bot.output
    assert not re.search(f"{discord.token}|token-|ERROR|WARNING", bot.output)


async def test_two_bots_on_one_file_act_once_and_a_backup_is_safe_meanwhile(discord, tmp_path):
    ann = discord.guild().member("Ann")
    async with BotProcess(discord, tmp_path), BotProcess(discord, tmp_path):
        backup = asyncio.create_task(asyncio.to_thread(blackjack, "backup", "copy.db", cwd=tmp_path))
        bets = 0
        while not backup.done():
            bets += 1
            await ann.slash("bet", amount="1")
            await ann.slash("stay")
    assert backup.result().returncode == 0
    assert sql(tmp_path / "blackjack.db", "SELECT count(*) FROM rounds") == [(bets,)]
    assert_sound(tmp_path / "blackjack.db")
    assert_sound(tmp_path / "copy.db")


async def test_commands_move_to_one_server_and_a_failed_login_is_retried(discord, tmp_path):
    guild = discord.guild()
    async with BotProcess(discord, tmp_path, args=("-m", "bot")) as bot:  # With a token, no subcommand is `run`.
        assert discord.commands[None]
        assert f"WARNING The database {tmp_path / 'blackjack.db'} is new" in bot.output
    (tmp_path / ".env").write_text(f"discord_guild_id = '{guild.id}' # ours\r\n", "utf-16")
    discord.fail_next(503, route="login")
    async with BotProcess(discord, tmp_path, args=(str(ROOT / "main.py"),)) as bot:  # As a panel starts it.
        assert "Cannot reach Discord" in bot.output
        assert list(discord.commands[None]) == ["privacy"]
        assert "1,000" in (await guild.member("Ann").slash("chips")).text


async def test_a_gateway_that_drops_then_fails_then_hangs_up_ends_nothing(discord, tmp_path):
    ann = discord.guild().member("Ann")
    async with BotProcess(discord, tmp_path) as bot:
        discord.fail_connections(503, "silent")
        await discord.drop_gateway()
        await discord.connected()
        assert "1,000" in (await ann.slash("chips")).text
        assert "ReconnectWebSocket" in bot.output


async def test_a_bot_stops_once_a_newer_release_has_migrated_its_file(discord, tmp_path):
    async with BotProcess(discord, tmp_path) as bot:
        sql(tmp_path / "blackjack.db", "PRAGMA user_version = 99")
        assert await bot.wait() == 1
    assert bot.output.rstrip().endswith("Start the newer one.")


async def test_a_bot_that_has_logged_in_too_often_waits_and_can_be_stopped(discord, tmp_path):
    discord.logins_left, discord.shards = 400, 2
    bot = await BotProcess(discord, tmp_path).start(wait=False)
    await eventually(lambda: "waits 1728 s" in bot.output, within=30)  # A day, over 400 / 4 / 2 shards.
    assert await bot.terminate() == 0
    assert discord.identifies == 0


@pytest.mark.parametrize(
    ("env", "sentence"),
    [
        ({"DISCORD_TOKEN": "not.the.one"}, "Discord refused the token"),
        ({"DISCORD_TOKEN": "client secret"}, "not a bot's token"),
        ({"DISCORD_TOKEN": None}, "No DISCORD_TOKEN"),
        ({"BLACKJACK_RULES": "vegas,decks=9"}, "BLACKJACK_RULES"),
        ({"BLACKJACK_STARTING_CHIPS": "lots"}, "BLACKJACK_STARTING_CHIPS"),
        ({"DISCORD_GUILD_ID": "my server"}, "DISCORD_GUILD_ID"),
        ({"BLACKJACK_DB": "no/such/folder.db"}, "Cannot write to the database"),
        ({"BLACKJACK_DB": "x" * 300}, "Cannot write to the database"),  # It cannot even be looked for.
    ],
)
async def test_a_bad_start_gets_one_line(discord, tmp_path, env, sentence):
    bot = await BotProcess(discord, tmp_path, env).start(wait=False)
    assert await bot.wait(within=30) == (1 if "Cannot write" in sentence else 78)
    (line,) = (line for line in bot.output.splitlines() if not re.search("WARNING The database .* is new", line))
    assert sentence in line


@pytest.mark.skipif(os.name == "nt", reason="It needs a pseudo-terminal.")
async def test_a_terminal_is_asked_for_the_token_which_is_saved_for_its_owner(discord, tmp_path):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=\nBLACKJACK_RULES=vegas\n")
    discord.fail_next(503, route="login")
    ours, theirs = os.openpty()
    bot = subprocess.Popen(  # noqa: ASYNC220
        [sys.executable, "-m", "bot", "run"],
        cwd=tmp_path,
        env=discord.child_env(),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    )
    os.close(theirs)
    screen = b""
    try:
        for awaited, typed in (
            (b"Token: ", "oops"),
            (b"whole.\r\nToken: ", "unchecked.while.down"),
            (b"paste it again.\r\nToken: ", "not.the.one"),
            (b"the new one.\r\nToken: ", discord.token),
            (b"There, type /casino setup", ""),
        ):
            while awaited not in screen:
                screen += await asyncio.wait_for(asyncio.to_thread(os.read, ours, 1000), 30)
            assert not typed or (tmp_path / ".env").read_text().startswith("DISCORD_TOKEN=\n")
            os.write(ours, f"{typed}\n".encode())
    finally:
        bot.kill()
        bot.wait()
        os.close(ours)
    assert discord.token.encode() not in screen
    assert (tmp_path / ".env").read_text() == f"BLACKJACK_RULES=vegas\nDISCORD_TOKEN={discord.token}\n"
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
