"""How BLACKJACK_SHARDS is read."""

import pytest

from bot.cli.environment import read_shards
from engine import BlackjackError


@pytest.mark.parametrize(
    ("text", "ids", "total"), [("0-3/8", [0, 1, 2, 3], 8), ("2/4", [2], 4), (" 6 - 7 / 8 ", [6, 7], 8), ("", [0], 1)]
)
def test_shards_are_one_or_a_range_of_a_total(text, ids, total):
    shards = read_shards(text, "It")
    assert (list(shards.ids), shards.total) == (ids, total)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        *((text, "as in 2/4 or 0-3/8") for text in ("4", "0,1/4", "-1/4", "auto", "1/2/3", "9" * 5000 + "/1")),
        ("2/2", "the last of 2 is 1"),
        ("1-8/8", "the last of 8 is 7"),
        ("3-1/8", "the lower shard first"),
        ("0/0", "from 1 to 1,000"),
        ("0/1001", "from 1 to 1,000"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_shards_are_refused_with_the_way_out(text, advice):
    with pytest.raises(BlackjackError, match=advice):
        read_shards(text, "It")


@pytest.mark.parametrize(("command", "code"), [("run", 78), ("doctor", 1)])
def test_run_and_doctor_name_the_bad_setting(blackjack, tmp_path, command, code):
    (tmp_path / ".env").write_text("BLACKJACK_SHARDS=2/2\n")
    exit_code, *said = blackjack(command)
    assert exit_code == code
    assert any("BLACKJACK_SHARDS" in line and "the last of 2 is 1" in line for line in "".join(said).splitlines())
