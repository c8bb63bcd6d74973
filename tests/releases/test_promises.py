"""What each release offered and stored, against the code as it is now. The expected values are the release's own."""

import json
import shutil

import pytest

from tests.chat.conftest import quick_background  # noqa: F401
from tests.cli.conftest import blackjack  # noqa: F401
from tests.harness import assert_sound, eventually, sql
from tests.releases import surface
from tests.releases.stage import QUIET, RELEASES, cards, frozen, resumed, split_the_pair

BEFORE_CORRECTIONS = ("1.0.0", "1.1.0")  # Later releases are held to their grades and figures too.
REGRADED = ("expected", "mistakes", "luck", "rounding", "forgone", "cost", "best")  # These now go by the chart.
UNGRADED = "SELECT 1 FROM stats WHERE casino_id > 0 AND period = 0 AND graded < rounds"
MOVED_COMMANDS = {f"casino {name}": f"moderate {name}" for name in ("bar", "unbar", "hide", "unhide", "member", "log")}
"""The one break that the changelog tells of: 1.2.0 moved these, so that a moderator need not be able to make chips."""

NEW_DEFAULTS = {  # A counter plays enough games by default, and a second --count is refused.
    ("engine.lab.simulate", "games"),
    ("blackjack simulate", "--games"),
    ("blackjack study counting", "--count"),
}
CORRECTED = {  # The fields that 1.1.0 got wrong, by command.
    "simulate --rules vegas --count hi-lo --ramp 0:1,2:4 --games 2000 --seed 1 --json": "risk_of_ruin",
    "analyze --rules vegas --hand 'T 6' --dealer T --seen '5 5 4' --json": "return",
}


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def path(tmp_path):
    return tmp_path / "blackjack.db"


def assert_kept(old, new, where=""):
    """An object may gain fields, and nothing else may change."""
    if isinstance(old, dict):
        for name, value in old.items():
            assert name in new, f"{where} lost {name}"
            assert_kept(value, new[name], f"{where} {name}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for index, value in enumerate(old):
            assert_kept(value, new[index], f"{where}[{index}]")
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), where


def test_migrations_keep_their_text(release):
    assert_kept(frozen(release, "migrations.json"), surface.migrations())


def test_public_names_keep_their_arguments(release):
    now = surface.public_names()
    for name, old in frozen(release, "names.json").items():
        assert name in now
        before, after = old.pop("arguments", []), now[name].get("arguments", [])
        assert_kept(old, now[name], name)
        named = {argument["name"]: argument for argument in after}
        for place, argument in enumerate(before):
            kept = named.pop(argument["name"])
            assert kept["required"] <= argument["required"], name
            if not argument["required"] and (name, argument["name"]) not in NEW_DEFAULTS:
                assert kept["default"] == argument["default"], name
            assert argument["kind"] == "KEYWORD_ONLY" or (after[place], kept["kind"]) == (kept, argument["kind"]), name
        assert not [argument for argument in named.values() if argument["required"]], name


def test_subcommands_keep_their_flags(release):
    now = surface.command_line()
    for command, options in frozen(release, "command-line.json").items():
        kept = [each | {"default": None} if (command, each["name"]) in NEW_DEFAULTS else each for each in options]
        assert [option for option in kept if option not in now[command]] == [], command
        assert not [option for option in now[command] if option["required"] and option not in options], command


async def test_slash_commands_keep_their_options(release, path):
    shutil.copy(release / "database.sqlite", path)
    async with resumed(release, path) as (stage, _):
        now = surface.slash_commands(stage.discord.commands[None].values())
    for command, old in frozen(release, "slash-commands.json").items():
        if command in MOVED_COMMANDS:
            assert command not in now
            command = MOVED_COMMANDS[command]
        assert now[command]["permissions"] == old["permissions"], command
        for name, option in old["options"].items():
            kept = now[command]["options"].pop(name)
            assert (kept["type"], kept["required"] <= option["required"]) == (option["type"], True), command
            assert set(kept["choices"]) >= set(option["choices"]), command
        assert not [option for option in now[command]["options"].values() if option["required"]], command


def test_commands_print_what_they_did_and_leave_old_files_alone(release, tmp_path, monkeypatch, blackjack):  # noqa: F811
    folder = shutil.copytree(release, tmp_path / "copy")
    monkeypatch.chdir(folder)
    for line, printed in frozen(release, "printed.json").items():
        status, out, errors = blackjack(line)
        assert status == 0, errors
        if "--json" in line:
            old = json.loads(printed)
            if line in CORRECTED and release.name in BEFORE_CORRECTIONS:
                del old[CORRECTED[line]]
            assert_kept(old, json.loads(out), line)
        elif line.startswith("verify"):  # It no longer says "holds" without a commitment.
            old, new = (text.replace("agrees with itself", "holds").splitlines()[:3] for text in (printed, out))
            assert new == old
        elif line.startswith("export"):  # A later release may add columns at the end.
            old, new = ([row.split(",") for row in text.splitlines()] for text in (printed, out))
            assert [row[: len(old[0])] for row in new] == old
        else:
            assert out == printed
    (folder / "file").unlink()  # The fixture's own.
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {
        file.name: file.read_bytes() for file in release.iterdir()
    }


async def test_an_open_hand_plays_on_with_the_same_cards_and_chips(release, path):
    then, now = frozen(release, "split.json"), await split_the_pair(release, path)
    assert (now["moved"], cards(now["text"])) == (then["moved"], cards(then["text"]))
    assert_sound(path)


@pytest.mark.usefixtures("quick_background")
async def test_a_members_data_is_whole(release, path):
    shutil.copy(release / "database.sqlite", path)
    async with resumed(release, path) as (stage, messages):
        await eventually(lambda: not sql(path, UNGRADED))  # The upgrade has every round graded again.
        download = await stage.member("Ann").click(messages["privacy"], "Download my data")
    old = frozen(release, "download.json")
    new = json.loads(download.files[0].data)
    for data in (old, new):
        data["habits"].sort(key=lambda habit: (habit["hand"], habit["upcard"], habit["move"]))
    for graded in (old["totals"], *old.get("weeks", ()), *old["habits"]):
        for name in REGRADED if release.name in BEFORE_CORRECTIONS else ():
            graded.pop(name, None)
    assert_kept(old, new)


async def test_settings_bars_and_breaks_still_hold(release, path):
    shutil.copy(release / "database.sqlite", path)
    async with resumed(release, path) as (stage, _):
        shown = (await stage.member("Boss", QUIET).slash("casino settings")).text
        assert "barred" in (await stage.member("Kim").slash("bet", amount="1")).text
        assert "on a break" in (await stage.member("Cat").slash("bet", amount="1")).text
        assert "**0 chips**" in (await stage.member("Dan").slash("chips")).text
    settings = frozen(release, "settings.json")
    assert surface.settings_shown(shown)[: len(settings)] == settings


@pytest.mark.usefixtures("quick_background")
async def test_a_table_in_play_is_played_to_its_end(release, path):
    shutil.copy(release / "database.sqlite", path)
    seats = "SELECT count(*) FROM rounds JOIN seats ON round_id = rounds.id AND table_id"
    ((taken,),) = sql(path, seats)
    async with resumed(release, path) as (stage, messages):
        for name in ("Gus", "Hal"):
            await stage.member(name).click(messages["table"], "Stay", wait=False)
        table = await messages["table"].live.until(lambda message: "Next round" in message.text)
        await stage.member("Gus").click(table, table.buttons[0], wait=False)
        await eventually(lambda: sql(path, seats) == [(taken + 1,)])
    assert_sound(path)


async def test_a_backup_is_played_on(release, path):
    shutil.copy(release / "backup.sqlite", path)
    async with resumed(release, path) as (stage, _):
        assert "Freshly shuffled" in (await stage.member("Bob").slash("bet", amount="10")).text
    assert_sound(path)
