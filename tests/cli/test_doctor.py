"""`blackjack doctor`, in this process and pointed at the double."""

# ruff: noqa: ASYNC240

import asyncio
import os
import re
import shutil
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.casino.host import backups
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat import slash
from bot.chat.client import Bot
from bot.version import VERSION
from tests.double import Double, Permission
from tests.double.roles import MANAGE_ROLES
from tests.double.wire import APPLICATION_ID, ORDINARY
from tests.harness import ROOT, sql

DB = Path("blackjack.db")
RELEASE = ROOT / "tests" / "releases" / "1.0.0" / "database.sqlite"
DAY = 86_400


class Report(str):
    def says(self, verdict, subject, words=""):
        return any(line.startswith(f"{verdict:8}{subject}: ") and words in line for line in self.splitlines())

    @property
    def problems(self):
        return re.findall(r"^PROBLEM (.*?):", self, re.MULTILINE)


@pytest.fixture
async def discord():
    async with Double(validate=False) as double:
        double.has_global_limit = False
        with double.point_here():
            yield double
    assert not double.violations
    assert double.identifies == 0


@pytest.fixture
def doctor(blackjack, discord, monkeypatch):
    """Every run is also held to the promises: no change, no secret, and an exit that matches the findings."""
    monkeypatch.setenv("DISCORD_TOKEN", discord.token)
    Path("file").touch()

    def state():
        return discord.syncs, {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    async def run(flags=""):
        before = state()
        status, out, err = await asyncio.to_thread(blackjack, f"doctor {flags}")
        assert state() == before
        assert out.startswith(f"blackjack {VERSION} on ")
        assert not [part for part in discord.token.split(".")[::2] if part[:12] in out]
        assert (status, err) == (1 if Report(out).problems else 0, "")
        return Report(out)

    return run


@pytest.fixture
def offline(doctor, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "")
    return doctor


@pytest.fixture
async def database(doctor):
    async with CasinoRunner(DB, Settings()):
        pass


async def send_commands(discord, guild_id=None):
    ids = {"id": "1", "application_id": APPLICATION_ID}
    async with Bot(CasinoRunner(DB, Settings()), guild_id) as bot:
        bot.tree.allowed_contexts.dm_channel = True
        for scope in (guild_id, None):
            discord.commands[scope] = {each["name"]: each | ids for each in slash.payloads(bot.tree, scope)}


def back_up(name, age):
    target = backups.backup_folder(DB.absolute()) / name
    backups.copy(DB, target)
    os.utime(target, (time.time() - age,) * 2)
    return target


def spoil(path):
    """The page of one table, so that the file still opens."""
    [(page, size)] = sql(path, "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'log'")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


async def test_a_first_day_has_notes_and_no_problem(doctor):
    report = await doctor()
    assert not report.problems
    assert report.says("note", "Database", f"none yet at {DB.absolute()}")
    assert report.says("note", "Backups", "none yet")
    assert report.says("note", "Commands", "none yet")
    assert report.says("note", "Servers", f"client_id={APPLICATION_ID}")


async def test_a_healthy_bot_passes_every_check(doctor, discord, database):
    discord.guild()
    await send_commands(discord)
    back_up("daily.db", 3.5 * 3600)
    report = await doctor()
    subjects = "Python,SQLite,Database,Free space,Certificates,Token,Install,Interactions,Commands,Logins,Server"
    assert [subject for subject in subjects.split(",") if not report.says("ok", subject)] == []
    assert report.says("ok", "Backups", "3 hour(s) old")
    assert report.endswith("Found no problem.\n")


@pytest.mark.parametrize("token", ["", "client secret"])
async def test_without_a_token_nothing_is_asked(doctor, discord, monkeypatch, token):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    report = await doctor()
    assert report.problems == ["DISCORD_TOKEN"]
    assert "client secret" not in report
    assert not discord.requests


async def test_each_setting_names_its_source(offline, monkeypatch):
    Path(".env").write_text("BLACKJACK_RULES=classic\nBLACKJACK_STARTING_CHIPS=5k\n")
    monkeypatch.setenv("BLACKJACK_RULES", '"vegas"')
    assert (await offline()).says("ok", "BLACKJACK_DB", "blackjack.db, from the default")
    monkeypatch.setenv("BLACKJACK_DB", "other.db")
    report = await offline("--db chips.db")
    assert report.says("ok", "BLACKJACK_DB", "chips.db, from --db")
    assert report.says("ok", "BLACKJACK_RULES", "vegas, from the environment, which overrides")
    assert report.says("ok", "BLACKJACK_STARTING_CHIPS", f"5k, from {Path('.env').absolute()}")


async def test_bad_settings_stop_no_other_check(doctor):
    Path(".env").write_text('BLACKJACK_RULES=vegas,decks=9\nDISCORD_GUILD_ID=mine\n\nBLACKJACK_DB="open\n')
    report = await doctor("--starting-chips lots")
    assert report.problems == [".env", "DISCORD_GUILD_ID", "BLACKJACK_RULES", "BLACKJACK_STARTING_CHIPS"]
    assert report.says("PROBLEM", ".env", "Line 4 ")
    assert report.says("ok", "Logins")


async def test_an_unreadable_file_stops_no_other_check(doctor):
    Path(".env").write_bytes(b"\x81" + bytes(100))
    report = await doctor()
    assert report.problems == [".env"]
    assert report.says("ok", "Token")


async def test_a_misnamed_file_is_noticed(doctor):
    Path(".env.txt").touch()
    assert (await doctor()).says("note", ".env", "Rename .env.txt")


async def test_a_token_in_the_wrong_setting_is_not_shown(offline, discord):
    names = ("DISCORD_GUILD_ID", "BLACKJACK_DB", "BLACKJACK_RULES", "BLACKJACK_STARTING_CHIPS")
    Path(".env").write_text("".join(f"{name}={discord.token}\n" for name in names))
    assert (await offline()).says("PROBLEM", "DISCORD_GUILD_ID", "not shown")


@pytest.mark.parametrize(
    ("change", "verdict", "words"),
    [
        (lambda: DB.write_text("id,chips\n" * 50), "PROBLEM", "not a database of this bot"),
        (lambda: sql(DB, "PRAGMA user_version = 99"), "PROBLEM", "newer release"),
        (lambda: spoil(DB), "PROBLEM", "IS DAMAGED"),
        (lambda: shutil.copy(RELEASE, DB), "note", "older release"),
        (lambda: (shutil.copy(RELEASE, DB), sql(DB, "UPDATE accounts SET balance = balance + 1")), "PROBLEM", "add up"),
        (lambda: DB.write_bytes(b""), "note", "none yet"),
        (lambda: (back_up("daily.db", 0), DB.unlink()), "PROBLEM", "yet it has backups"),
        (lambda: (DB.unlink(), DB.mkdir()), "PROBLEM", "is a folder"),
    ],
)
async def test_each_state_of_the_database_gets_its_verdict(offline, database, change, verdict, words):
    change()
    report = await offline()
    assert report.says(verdict, "Database", words)
    assert report.says("ok", "Free space")


async def test_a_missing_folder_stops_no_question_to_discord(doctor):
    report = await doctor("--db no/such/chips.db")
    assert report.problems == ["Database"]
    assert report.says("ok", "Logins")


async def test_a_full_disk_and_files_that_cannot_be_written_are_problems(offline, database, monkeypatch):
    back_up("daily.db", 0)
    monkeypatch.setattr("os.access", lambda path, _: not Path(path).name.startswith(DB.name))  # Root may write all.
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2**20))
    assert (await offline()).problems == ["DISCORD_TOKEN", "Database", "Backups", "Free space"]


async def test_an_old_sqlite_is_a_problem(offline, database, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 36, 0))
    assert (await offline()).problems == ["DISCORD_TOKEN", "SQLite"]


async def test_the_last_good_backup_is_held_against_the_last_play(offline, database):
    back_up("old.db", 9.5 * DAY)
    spoil(back_up("new.db", 0))
    report = await offline()
    assert report.says("PROBLEM", "Backups", "new.db cannot be restored")
    assert report.says("PROBLEM", "Backups", "9 days old")
    os.utime(DB, (time.time() - 9 * DAY,) * 2)
    assert (await offline()).says("ok", "Backups", "9 days old")
    back_up("ahead.db", -DAY)
    assert (await offline()).says("note", "Backups", "in the future")


async def test_a_refused_token_is_blamed_on_the_token(doctor, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "not.the.one")
    assert (await doctor()).problems == ["Token"]


async def test_a_blocked_login_is_blamed_on_the_network(doctor, discord):
    discord.fail_next(403, route="login")
    assert (await doctor()).says("PROBLEM", "Network", "HTTP 403")


async def test_silence_is_blamed_on_the_network(doctor, discord, monkeypatch):
    monkeypatch.setattr("bot.chat.doctor.PATIENCE_SECONDS", 0.05)
    discord.delay_next(0.1, route="login")
    assert (await doctor()).says("PROBLEM", "Network", "no answer")


async def test_no_network_leaves_this_machines_checks(doctor, database, monkeypatch):
    with socket.socket() as deaf, monkeypatch.context() as patch:
        deaf.bind(("127.0.0.1", 0))
        patch.setattr("discord.http.Route.BASE", f"http://127.0.0.1:{deaf.getsockname()[1]}/api/v10")
        report = await doctor()
    assert report.problems == ["Network"]
    assert report.says("ok", "Database")


async def test_a_certificate_fails_until_the_system_trusts_it(doctor, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("SSL_CERT_FILE")
        assert (await doctor()).problems == ["Certificates"]
    assert (await doctor()).says("ok", "Certificates")


def install(*scopes):
    defaults = {"oauth2_install_params": {"scopes": scopes, "permissions": "0"}}
    return {"bot_public": True, "integration_types_config": {"0": defaults, "1": {}}}


@pytest.mark.parametrize(
    ("portal", "verdict", "subject", "words"),
    [
        (install("bot", "applications.commands"), "note", "Install", "Public Bot is on"),
        (install("applications.commands"), "PROBLEM", "Install", "lacks the `bot` scope"),
        (install() | {"custom_install_url": "https://hush.example"}, "note", "Install", "your own"),
        ({"integration_types_config": {"1": {}}}, "PROBLEM", "Install", "Guild Install is off"),
        ({"bot_require_code_grant": True}, "PROBLEM", "Install", "Code Grant"),
        ({"interactions_endpoint_url": "https://hush.example/hush"}, "PROBLEM", "Interactions", "Endpoint URL is set"),
    ],
)
async def test_each_setting_of_the_application_gets_its_verdict(doctor, discord, portal, verdict, subject, words):
    discord.portal |= portal
    report = await doctor()
    assert report.says(verdict, subject, words)
    assert report.problems == ([subject] if verdict == "PROBLEM" else [])
    assert "hush" not in report


@pytest.mark.parametrize(("ticked", "words"), [("0", "tick User Install"), ("01", "&integration_type=1")])
async def test_playing_anywhere_gets_its_link_or_what_to_tick(doctor, discord, ticked, words):
    discord.portal["integration_types_config"] = {install: {} for install in ticked}
    assert words in await doctor()


async def test_commands_that_are_missing_changed_or_stray_are_named(doctor, discord):
    await send_commands(discord)
    held = discord.commands[None]
    held["ping"] = held.pop("daily") | {"name": "ping"}
    held["bet"]["description"] = "Older words."
    assert (await doctor()).says("PROBLEM", "Commands", ": /bet, /daily, /ping. ")


async def test_commands_for_one_server_are_looked_for_there(doctor, discord):
    guild = discord.guild()
    await send_commands(discord, guild.id)
    report = await doctor(f"--guild {guild.id}")
    assert report.says("ok", "Commands", f"server {guild.id}")
    assert not report.problems


async def test_a_wrong_server_id_is_a_problem(doctor, discord):
    guild = discord.guild()
    await send_commands(discord)
    report = await doctor(f"--guild {guild.id + 1}")
    assert report.says("PROBLEM", "Commands", "allows none")
    assert report.says("PROBLEM", "Commands", "every server differ")
    assert report.says("PROBLEM", "Servers", f"not in {guild.id + 1}")


async def test_few_logins_are_reported_even_after_a_request_fails(doctor, discord):
    discord.logins_left = 400
    discord.fail_next(503, route="commands")
    report = await doctor()
    assert report.says("PROBLEM", "Commands", "HTTP 503")
    assert report.says("PROBLEM", "Logins", "400 of today's 1,000")


def give(guild, rights):
    guild.roles[guild.id].permissions, guild.bot_role.permissions = 0, int(rights)
    return guild


async def test_each_permission_that_a_server_withholds_is_named(doctor, discord, database):
    give(discord.guild("Plain"), ORDINARY)
    give(discord.guild("Boss"), Permission.ADMINISTRATOR)
    give(discord.guild("Blind\n"), ORDINARY - Permission.VIEW_CHANNEL - Permission.ATTACH_FILES)
    for guild in (discord.guild("Crown"), give(discord.guild("Able"), int(ORDINARY) | MANAGE_ROLES)):
        changes = f'{{"champion_role": "{guild.add_role("Champion").mention}"}}'
        sql(DB, f"INSERT INTO casinos (id, changed_settings) VALUES ({guild.id}, '{changes}')")
    report = await doctor()
    assert all(report.says("ok", "Server", name) for name in ("Plain", "Boss", "Able"))
    assert re.findall(r"^PROBLEM Server: \W(\w+).* the bot (.*?)\.", report, re.MULTILINE) == [
        ("Blind", "View Channel, Attach Files"),
        ("Crown", "Manage Roles"),
    ]


async def test_many_servers_are_paged_and_the_faulty_come_first(doctor, discord):
    guilds = [discord.guild() for _ in range(450)]
    give(guilds[-1], 0)
    report = await doctor()
    assert report.says("PROBLEM", "Server", str(guilds[-1].id))
    assert report.says("ok", "Servers", "430 more, of which 0 ")
    for guild in guilds[:24]:
        give(guild, 0)
    report = await doctor()
    assert report.says("PROBLEM", "Servers", "430 more, of which 5 ")
    assert len(report.splitlines()) < 50


@pytest.mark.parametrize("is_allowed", [True, False])
async def test_a_test_dm_is_sent_only_when_asked_for(doctor, discord, is_allowed):
    discord.dms.closed = set() if is_allowed else {1}
    await doctor()
    assert not discord.requests["open_dm"]
    assert (await doctor("--dm")).says("ok" if is_allowed else "PROBLEM", "Alerts")
    assert len(discord.dms.to_owner) == is_allowed
