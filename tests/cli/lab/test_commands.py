"""What all of the lab's commands have in common."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --strategy lucky", "'lucky' is not a strategy"),
        ("simulate --strategy missing.csv", "Cannot read missing.csv"),
        ("simulate --strategy hole.csv", "hole.csv: Line 2: hard 4 against 3 is empty"),
        ("simulate --strategy empty.py", "needs a function's name"),
        ("simulate --strategy empty.py:play", "has no function 'play'"),
        ("simulate --games 0", "number of games cannot be '0'"),
        ("simulate --games 1,5", "--games cannot be '1,5'"),
        ("simulate --games 1e99", "from 1 to 1,000,000,000,000"),
        ("simulate --show -1", "games to show"),
        ("simulate --bankroll 50", "Add --betting"),
        ("simulate --betting flat --sittings 0", "number of sittings"),
        ("simulate --rules reno", "'reno' is not a rule set"),
        ("analyze --rules simple --hand 'A A A' --dealer A --seen A", "5 aces"),
        ("analyze --hand 'T 6'", "--dealer"),
        ("analyze --hand 'T 6' --dealer T --png chart.png", "whole game"),
        ("analyze --csv missing/chart.csv", "Cannot write"),
        ("study counting --count ko --count zen", "A study is of one count"),
        ("study variance --runs 1", "number of runs"),
        ("study variance --png missing/chart.png", "folder is missing"),
        ("study betting --sittings 10", "from 1,000"),
    ],
)
def test_a_mistake_gets_one_line(blackjack, arguments, cause):
    Path("hole.csv").write_text("hand,2,3,4,5,6,7,8,9,T,A\nhard 4,H,,H,H,H,H,H,H,H,H\n")
    Path("empty.py").touch()
    status, out, message = blackjack(arguments)
    assert cause in message
    assert (status, out, message.count("\n")) == (1, "", 1)


def test_help_loads_nothing_heavy():
    code = "import sys, bot.cli.lab; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
