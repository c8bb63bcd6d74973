"""Reading a user's file: its path and its encoding."""

import os

import pytest

from bot.casino.decoding import MEGABYTE
from bot.casino.refusals import Refusal
from bot.cli.files import read_text


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", 256 * MEGABYTE)

    return read


FAMILY = "👨\u200d👩\u200d👧\u200d👦"
ODD = ["", "é", "$^", "A=♠\n", "♠♥♦♣", "Ã©", "😀", "\x1b[0m", "# coding: cp1252 é", "中文", "\u200b", f"{FAMILY} bank"]


@pytest.mark.parametrize("text", ODD)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_and_odd_text_is_not_misread(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["José,1’234 €\n", "José,1’234 €"])
def test_windows_text_is_read(read, text):
    assert read(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_refused(read, encoding):
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        read("user_id,chips".encode(encoding))


def test_another_code_page_keeps_its_english(read):
    assert read("# 設定、ボット\nA=1\n".encode("shift-jis")).endswith("\nA=1\n")


def test_line_ends_are_made_plain(read):
    assert read(b"a\r\nb\rc\n\x1a") == "a\nb\nc\n"


def test_a_file_that_is_not_text_is_refused(read):
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        read(b"\x81" + bytes(100))


def test_an_accent_late_in_a_long_file_is_read(read):
    text = "chips\n" * 2_000_000 + "José"
    assert read(text.encode("cp1252")) == text


@pytest.mark.skipif(os.name == "nt", reason="Windows makes up a home folder for any name.")
@pytest.mark.parametrize(
    "command", ["run --db", "health --db", "audit --db", "backup", "restore", "export --guild 1 --db", "doctor --db"]
)
def test_a_home_folder_that_nobody_has_is_explained(blackjack, command):
    status, out, err = blackjack(f"{command} ~no-such-user/chips.db")
    assert status == 1
    assert "The ~ of ~no-such-user/chips.db names no home folder" in out + err
