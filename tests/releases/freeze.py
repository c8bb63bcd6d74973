"""Freezes this checkout as a release: python -m tests.releases.freeze

It plays three servers' past through the double, and keeps what their host and members would then have. Later code is
tested against that folder, so nothing in it is ever edited.
"""

import asyncio
import itertools
import json
import shlex
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from bot.casino.settings import ABOUT
from bot.chat import double_taps
from bot.chat.background import chores, message_updater
from bot.version import VERSION
from tests.harness import ROOT, Clock, assert_sound, blackjack, sql
from tests.releases import surface
from tests.releases.past import SETTINGS, leave_messages, move_in, play_the_past, press
from tests.releases.stage import CLUB, IDS, QUIET, split_the_pair, staged

PRINTED = [
    f"export --guild {CLUB} --db database.sqlite",
    f"export --guild {CLUB} --ledger --json --db database.sqlite",
    f"export --guild {CLUB} --member {IDS['Lea']} --json --db database.sqlite",
    "audit --db database.sqlite",
    f"export --guild {CLUB} --db backup.sqlite",
    "verify receipt.json",
    "verify charlie-receipt.json",
    "verify contest-receipt.json",
    "simulate --rules vegas --games 300 --seed 1 --show 1 --betting flat --sittings 2 --json",
    "simulate --rules vegas --count hi-lo --ramp 0:1,2:4 --games 2000 --seed 1 --json",
    "analyze --rules simple --strategy stay-on-16 --json",
    "analyze --rules vegas --hand 'T 6' --dealer T --seen '5 5 4' --json",
]
APP_ONLY = 900_000_000_000_000_004
EMPTY_TABLES = {
    "heartbeats": "A bot takes its row away when it stops.",
    "uncounted_seats": "Only the upgrade of an earlier release's database fills it.",
}


def save(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


async def play(release, folder):
    """Play the past, and save the database and what members were given into the release's folder."""
    path = folder / "blackjack.db"
    async with staged(path, Clock().now, 10**18) as (stage, connected), connected:
        stage.discord.has_global_limit = False
        stage.discord.patience = 120  # The solver has to forecast some unusual rules.
        for name, receipt in (await play_the_past(stage)).items():
            (release / name).write_bytes(receipt)
        await find_an_app_without_its_bot(stage)
        backup = await asyncio.to_thread(blackjack, "backup", release / "backup.sqlite", cwd=folder)
        assert backup.returncode == 0, backup.stderr
        left = await leave_messages(stage)
        for name in IDS:
            await stage.member(name).slash("stats")  # Which grades their rounds.
        for file, name, part in (("contest-receipt", "duel replay", "receipt:"), ("download", "privacy", "download")):
            (release / f"{file}.json").write_bytes((await press(stage, *left[name], part)).files[0].data)
        shown = await stage.member("Boss", QUIET).slash("casino settings")
        save(release / "settings.json", surface.settings_shown(shown.text))
        save(release / "slash-commands.json", surface.slash_commands(stage.discord.commands[None].values()))
    assert not stage.discord.violations
    check_database(path)
    shutil.copy(path, release / "database.sqlite")
    messages = {
        name: {
            "id": message.id,
            "channel": message.channel.id,
            "member": member.name,
            "private": message.private,
            "components": message.components,
        }
        for name, (member, message) in left.items()
    }
    save(release / "messages.json", {"now": stage.clock.now, "messages": messages})


async def find_an_app_without_its_bot(stage):
    """Play on a server that has the app but not its bot user, and have the bot look for such servers."""
    await stage.discord.guild(id=APP_ONLY, has_bot=False).member("Ann", id=IDS["Ann"]).slash("daily")
    await chores.find_removed_apps(stage.bot, stage.bot.services.casino)


def check_database(path):
    assert_sound(path)
    tables = [name for (name,) in sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    empty = {name for name in tables if not sql(path, f"SELECT 1 FROM {name}")}
    assert empty == EMPTY_TABLES.keys(), empty
    ((changed,),) = sql(path, "SELECT changed_settings FROM casinos WHERE id = ?", QUIET)
    assert json.loads(changed).keys() == SETTINGS.keys() == ABOUT.keys(), changed


async def freeze(release, folder):
    with (
        mock.patch.multiple(message_updater, TICK_SECONDS=0.01, EDIT_SECONDS=0.012),
        mock.patch.multiple(chores, JOB_SECONDS=0.02, BETWEEN_SERVERS_SECONDS=0),
        mock.patch.object(double_taps, "DOUBLE_TAP_SECONDS", 0),  # The double's members tap faster than any person.
        # A duel's cards follow from its message's id too.
        mock.patch("tests.double.messages.snowflake", itertools.count(11 * 10**17, 10**6).__next__),
    ):
        await play(release, folder)
    save(release / "split.json", await split_the_pair(release, folder / "copy.db"))


def printed_by(line, release):
    done = blackjack(*shlex.split(line), cwd=release)
    assert done.returncode == 0, f"{line}: {done.stderr}"
    return done.stdout


def main():
    kept = Path(__file__).with_name(VERSION)
    if kept.exists():
        raise SystemExit(f"{VERSION} is frozen already. Raise the version in bot/version.py first.")
    with TemporaryDirectory() as folder:  # So that a failure leaves no half of a release.
        (release := Path(folder, VERSION)).mkdir()
        move_in(Path(folder))
        asyncio.run(freeze(release, Path(folder)))
        save(release / "names.json", surface.public_names())
        save(release / "command-line.json", surface.command_line())
        save(release / "migrations.json", surface.migrations())
        save(release / "printed.json", {line: printed_by(line, release) for line in PRINTED})
        for file in release.iterdir():
            for place in (folder, str(ROOT)):
                assert place.encode() not in file.read_bytes(), f"{file.name} names {place}"
        shutil.copytree(release, kept)


if __name__ == "__main__":
    main()
