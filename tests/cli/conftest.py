import asyncio
import io
import os
import shlex
import sys
from pathlib import Path

import pytest

from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.cli import main
from bot.cli.environment import NAMES
from engine import Move
from tests.harness import ANN, Floor


@pytest.fixture
def blackjack(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds `content` as `file`. Gives the exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    for name in (*NAMES, "https_proxy", "NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "")

    def run(arguments, content="", typed=""):
        Path("file").write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.setattr(sys, "argv", ["blackjack", *shlex.split(arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = (text.replace(os.linesep, "\n") for text in capsys.readouterr())
        status = stop.value.code or 0
        return (1, out, f"{err}{status}\n") if isinstance(status, str) else (status, out, err)

    return run


@pytest.fixture
def played(tmp_path, stack):
    """A database with one finished round and one open."""

    async def play():
        async with CasinoRunner(tmp_path / "blackjack.db", Settings()) as casino:
            floor = Floor(casino)
            await floor.do(ANN, hands.bet, "100")
            await floor.do(ANN, hands.play, Move.STAY)
            await floor.do(ANN, hands.bet, "10")

    stack("TS 9H TD 9C 2S 3S 4S 5S")
    asyncio.run(play())
    return tmp_path / "blackjack.db"
