"""Freezes this checkout as a release: python -m tests.releases.freeze

It plays three servers' past through the double, and keeps what their host and members would then have. Later code is
tested against that folder, so nothing in it is ever edited.
"""

import asyncio
import itertools
import json
import re
import shlex
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from bot.casino.settings import ABOUT
from bot.chat import controls
from bot.chat.background import chores, message_updater
from bot.version import VERSION
from tests.double.wire import Component
from tests.harness import ROOT, Clock, assert_sound, blackjack, sql
from tests.releases import surface
from tests.releases.past import SETTINGS, leave_messages, move_in, play_the_past, press
from tests.releases.presses import SITTINGS
from tests.releases.stage import CLUB, IDS, QUIET, cards, items, press_in_turn, staged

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
EMPTY_TABLES = {"heartbeats": "A bot takes its row away when it stops."}
IN_NO_MESSAGE = {"ASK_UNDO": "It only names what PICK_UNDO's id and a choice make together."}
CONTROLS = {name: each for name, each in vars(controls).items() if isinstance(each, controls.Control)}


@contextmanager
def naming_ids():
    """Gives a function from an id to the name of the control that made it. Several controls share a first word."""
    names, make = {}, controls.Control.id

    def noting(control, *arguments):
        made = make(control, *arguments)
        (names[made],) = (name for name, each in CONTROLS.items() if each is control)
        return made

    with mock.patch.object(controls.Control, "id", noting):
        yield lambda made: names[re.sub(rf"^{controls.IN_CONTEST}:\d+:", "", made)]


def save(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


async def play(release, folder):
    """Returns the messages that are left."""
    path = folder / "blackjack.db"
    async with staged(path, Clock().now, 10**18) as (stage, connected), connected:
        stage.discord.has_global_limit = False
        for name, receipt in (await play_the_past(stage)).items():
            (release / name).write_bytes(receipt)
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
    return left


def check_database(path):
    assert_sound(path)
    tables = [name for (name,) in sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    empty = {name for name in tables if not sql(path, f"SELECT 1 FROM {name}")}
    assert empty == EMPTY_TABLES.keys(), empty
    ((changed,),) = sql(path, "SELECT changed_settings FROM casinos WHERE id = ?", QUIET)
    assert json.loads(changed).keys() == SETTINGS.keys() == ABOUT.keys(), changed


def spell_out(wanted, left, name_of):
    """A press as later releases read it, by its control's id."""
    member, message = left[wanted.message]
    found = [
        each for each in items(message) if name_of(each["custom_id"]) == wanted.control and not each.get("disabled")
    ]
    assert found, f"{wanted} is not in {message}"
    item = next((each for each in found if each["custom_id"].endswith(f":{wanted.choice}")), found[0])
    choice = wanted.choice or (item["options"][0]["value"] if item["type"] == Component.SELECT else "")
    about = {"message": wanted.message, "member": member.name, "label": wanted.control}
    return about | {"id": item["custom_id"], "choice": choice, "typed": wanted.typed}


async def press_all(release, folder, left, name_of):
    presses, says = [], {}
    for number, (sitting, wanted) in enumerate(SITTINGS.items()):
        spelled = [{"sitting": sitting} | spell_out(each, left, name_of) for each in wanted]
        outcomes = await press_in_turn(release, folder / f"copy-{number}.db", spelled)
        for each, about, outcome in zip(wanted, spelled, outcomes, strict=True):
            said = re.search(each.says, outcome["text"])
            assert said, (each, outcome)
            assert each.says or outcome["moved"] or cards(outcome["text"]), (each, outcome)
            presses.append(about | outcome)
            if each.says:
                says[f"{each.message} {each.control}"] = said[0]
    used = [made for each in presses for made in (each["id"], each["form"]) if made]
    unused = CONTROLS.keys() - set(map(name_of, used))
    assert unused == IN_NO_MESSAGE.keys(), unused
    assert any(made.startswith(f"{controls.IN_CONTEST}:") for made in used)
    save(release / "presses.json", presses)
    save(release / "says.json", says)


async def freeze(release, folder):
    with naming_ids() as name_of:
        with (
            mock.patch.multiple(message_updater, TICK_SECONDS=0.01, EDIT_SECONDS=0.012),
            mock.patch.object(chores, "JOB_SECONDS", 0.02),
            # A duel's cards follow from its message's id too.
            mock.patch("tests.double.messages.snowflake", itertools.count(11 * 10**17, 10**6).__next__),
        ):
            left = await play(release, folder)
        await press_all(release, folder, left, name_of)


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
