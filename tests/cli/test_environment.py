"""The host's settings, from the environment and from `.env`."""

import os
import sys
import time
from pathlib import Path

import pytest

from bot.casino.host import backups
from bot.cli import environment
from engine import BlackjackError
from tests.harness import ANN, DAY, GUILD

IMPORT = f"import file --guild {GUILD}"


QUOTED = {
    '"chips.db"': "chips.db",
    "'my chips.db'": "my chips.db",
    '"a #1.db"  # ours': "a #1.db",
    '" vegas "': "vegas",
    '"Ann\'s.db"': "Ann's.db",
    '""': None,
    r'"C:\new\table.db"': r"C:\new\table.db",
    r"'C:\new\table.db'": r"C:\new\table.db",
    r"C:\new\table.db": r"C:\new\table.db",
    r'"C:\\new\\table.db"': r"C:\new\table.db",
    r'"\\nas\bots\a.db"': r"\\nas\bots\a.db",
    '"C:\\bots\\"': "C:\\bots\\",
}


@pytest.mark.parametrize(("written", "meant"), QUOTED.items())
@pytest.mark.parametrize("is_saved", [True, False])
def test_every_setting_reads_alike_from_the_file_and_the_environment(blackjack, monkeypatch, written, meant, is_saved):
    if is_saved:
        Path(".env").write_text("".join(f"{name}={written}\n" for name in environment.NAMES))
    else:
        for name in environment.NAMES:
            monkeypatch.setenv(name, written)
    environment.load()
    assert {os.environ.get(name) for name in environment.NAMES} == {meant}


def test_a_quoted_path_in_the_environment_reaches_a_command(blackjack, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DB", '"chips.db"')
    blackjack(IMPORT, f"id,chips\n{ANN},5\n")
    assert Path("chips.db").exists()


def test_a_home_folder_in_a_setting_is_found(blackjack, monkeypatch, tmp_path):
    (home := tmp_path / "home").mkdir()
    for name, value in {"HOME": str(home), "USERPROFILE": str(home), "BLACKJACK_DB": "~/chips.db"}.items():
        monkeypatch.setenv(name, value)
    blackjack(IMPORT, f"id,chips\n{ANN},5\n")
    assert (home / "chips.db").exists()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("A=1\n\n  # a comment\nexport B='2'\nC\n", []),
        ('A=1\n\nB="open\n', [3]),
        ("two words\nA=1\n=2\n", [1, 3]),
        ('KEY="first line\nsecond line"\nnot a setting\n', [3]),
    ],
)
def test_only_the_lines_that_are_ignored_are_called_unreadable(text, lines):
    assert list(environment.unreadable_lines(text)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_token_is_read_from_its_file_however_that_was_saved(tmp_path, encoding):
    (tmp_path / "token").write_text("one.two.three\r\n", encoding)
    assert environment.find_token("", str(tmp_path / "token")) == "one.two.three"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("DISCORD_TOKEN_FILE=hunter2.not.afile", "Cannot read the file"),
        ("DISCORD_TOKEN_FILE=file", "What it holds is not a bot's token"),
        ("DISCORD_TOKEN_FILE=file\nDISCORD_TOKEN=hunter2.b.c", "Both"),
        ("BOT_TOKEN=hunter2", "BOT_TOKEN is set"),
        ("TOKEN=hunter2", " TOKEN is set"),
        ("BLACKJACK_START_CHIPS=5", "Did you mean BLACKJACK_STARTING_CHIPS?"),
        ("BLACKJACK_DATABASE=a.db", "Did you mean BLACKJACK_DB?"),
        ("BLACKJACK_COLOUR=red", "BLACKJACK_COLOUR is not a setting"),
        ("HTTPS_PROXY=socks5://ann:hunter2@127.0.0.1:1", "not an HTTP proxy's address"),
        ("HTTPS_PROXY=http://ann:hunter2/x@127.0.0.1:1", "%2F"),
    ],
)
def test_run_and_doctor_explain_a_bad_setting_and_show_no_secret(blackjack, settings, words):
    Path(".env").write_text(settings)
    status, _, errors = blackjack("run", "hunter2")
    report = blackjack("doctor", "hunter2")[1]
    assert status == 78
    for said in (errors, report):
        assert words in said
        assert "hunter2" not in said


def test_no_proxy_exempts_discord(blackjack, monkeypatch):
    monkeypatch.setenv("https_proxy", "127.0.0.1:1")
    assert environment.settings(None)["HTTPS_PROXY"].value == "127.0.0.1:1"
    monkeypatch.setenv("no_proxy", "localhost,.discord.com")
    assert "HTTPS_PROXY" not in environment.settings(None)


@pytest.mark.parametrize("command", ["run", "doctor"])
def test_a_numpy_that_cannot_load_gets_one_line(blackjack, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "numpy", None)
    status, out, errors = blackjack(command)
    assert status
    assert (out + errors).count("NumPy cannot load") == 1


@pytest.fixture
def other_disk(blackjack, played, tmp_path):
    (folder := tmp_path / "disk").mkdir()
    Path(".env").write_text("BLACKJACK_BACKUPS=disk\n")
    return folder


def test_backup_doctor_and_restore_use_the_chosen_folder(blackjack, played, other_disk):
    blackjack("backup")
    (backup,) = other_disk.iterdir()
    assert str(backup) in blackjack("doctor")[1]
    played.unlink()
    assert "yet it has backups. To bring it back" in blackjack("audit")[2]
    assert blackjack(f"restore {backup.name} --yes")[0] == blackjack("audit")[0] == 0


def test_a_chosen_folder_that_is_missing_is_not_made(blackjack, other_disk):
    other_disk.rmdir()
    assert "Connect its disk" in blackjack("backup")[2]
    assert not other_disk.exists()


def test_the_databases_own_folder_is_refused_for_backups(played):
    with pytest.raises(BlackjackError, match="their own folder"):
        backups.choose_folder(played, played.parent)


def test_backups_from_before_a_folder_was_chosen_still_expire(played, other_disk):
    old = backups.back_up_daily(played, time.time() - 8 * DAY)
    backups.choose_folder(played, other_disk)
    for days_ago in range(7, 0, -1):
        assert old.exists()
        backups.back_up_daily(played, time.time() - days_ago * DAY)
    assert not old.exists()


def test_commands_on_the_services_database_read_the_units_settings(blackjack, played, tmp_path, monkeypatch):
    for name in ("disk", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "unit.env").write_text("BLACKJACK_BACKUPS=disk\nDISCORD_TOKEN=bad\n")
    monkeypatch.setattr(environment, "SERVICE_FILE", tmp_path / "unit.env")
    monkeypatch.setattr(environment, "SERVICE_FOLDER", tmp_path)
    assert f"DISCORD_TOKEN: From {tmp_path / 'unit.env'}" in blackjack("doctor")[1]
    monkeypatch.chdir("elsewhere")
    assert f"as root in {tmp_path}" in blackjack("doctor")[1]
    assert str(tmp_path / "disk") in blackjack(f"backup --db '{played}'")[1]
