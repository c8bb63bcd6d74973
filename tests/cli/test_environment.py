"""The host's settings, from the environment and from `.env`."""

import os
from pathlib import Path

import pytest

from bot.cli import environment
from tests.harness import ANN, GUILD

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
