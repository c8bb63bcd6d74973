"""Reading a user's file: its encoding, and its size."""

import pytest

from bot.cli.files import MEGABYTE, read_text
from engine import ParseError


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", 256 * MEGABYTE)

    return read


@pytest.mark.parametrize("text", ["", "é", "$^", "A=♠\n", "♠♥♦♣", "Ã©", "😀", "\x1b[0m", "# coding: cp1252 é", "中文"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_and_odd_text_is_not_misread(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("José,1’234 €\n", "cp1252"),
        ("José,1’234 €", "cp1252"),
        ('{"shoe": "T♠ 9♥ 6♦ 9♣"}', "utf-16-le"),
        ('{"shoe": "T♠ 9♥ 6♦ 9♣"}', "utf-16-be"),
    ],
)
def test_an_encoding_with_no_mark_is_read(read, text, encoding):
    assert read(text.encode(encoding)) == text


def test_another_code_page_keeps_its_english(read):
    assert read("# 設定、ボット\nA=1\n".encode("shift-jis")).endswith("\nA=1\n")


def test_line_ends_are_made_plain(read):
    assert read(b"a\r\nb\rc\n\x1a") == "a\nb\nc\n"


def test_a_file_that_is_not_text_is_refused(read):
    with pytest.raises(ParseError, match="Save it as UTF-8"):
        read(b"\x81" + bytes(100))
