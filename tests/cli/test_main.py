"""The `blackjack` command itself, with no subcommand or a mistyped one."""

import pytest

from bot.version import VERSION
from tests.harness import blackjack as blackjack_process


def test_with_no_command_and_no_token_it_says_how_to_connect_and_plays_through_a_pipe(tmp_path):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=\nBLACKJACK_RULES=vegas\nBLACKJACK_STARTING_CHIPS=70\n")
    done = blackjack_process(cwd=tmp_path, typed="10\n", env={"BLACKJACK_RULES": "simple", "PYTHONIOENCODING": "ascii"})
    assert len(done.stderr.strip().splitlines()) == 3
    assert "simple rules" in done.stdout
    assert "You have 70 chips" in done.stdout
    assert "Rounds: 1" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == [".env"]


@pytest.mark.parametrize("arguments", ["plya", "play --sed 1", "import"])
def test_a_mistyped_command_gets_one_line(blackjack, arguments):
    status, _, err = blackjack(arguments)
    assert (status, len(err.splitlines())) == (2, 1)
    assert "--help" in err


def test_the_version_is_printed_and_starts_nothing(blackjack):
    status, out, err = blackjack("--version")
    assert (status, out.splitlines(), err) == (0, [f"blackjack {VERSION}"], "")
