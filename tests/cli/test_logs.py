"""What the log leaves out, and a console that takes no output."""

import asyncio
import logging
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from bot.cli import logs
from bot.cli.logs import BackgroundStream, SecretsHidden
from tests.double import Double
from tests.double.refusals import BAN_PAGE
from tests.harness import eventually

pipes = pytest.mark.skipif(os.name == "nt", reason="It needs SIGTERM, and a pipe that can be filled without blocking.")


@pytest.fixture
def full_pipe():
    """Both ends of a pipe that takes no more until it is read."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n")
    os.set_blocking(writing, True)
    with os.fdopen(reading, encoding="utf-8") as reader, os.fdopen(writing, "w", encoding="utf-8") as writer:
        yield reader, writer


@pytest.fixture
async def discord():
    async with Double() as double:
        yield double


@pytest.fixture
def start_unread(discord, full_pipe, tmp_path):
    """Start the bot with a console that is full from the first line on."""
    started = []

    def start(token):
        env = discord.child_env() | {"DISCORD_TOKEN": token}
        streams = {"stdin": subprocess.DEVNULL, "stdout": full_pipe[1], "stderr": full_pipe[1]}
        started.append(subprocess.Popen([sys.executable, "-m", "bot", "run"], cwd=tmp_path, env=env, **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_no_token_reaches_a_log_through_a_traceback():
    error = OSError("POST /webhooks/1/hook-secret/messages with Bot a.b.c")
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (OSError, error, None)})
    assert SecretsHidden("a.b.c").format(record).endswith("POST /webhooks/1/[token]/messages with Bot [token]")


def test_an_error_page_is_left_out():
    record = logging.makeLogRecord({"msg": "It failed (502: %s).", "args": (BAN_PAGE,)})
    assert SecretsHidden("a.b.c").format(record).endswith("It failed (502: [a web page]).")


@pipes
def test_each_line_is_written_in_order_or_counted_as_dropped(full_pipe, monkeypatch):
    monkeypatch.setattr(logs, "BACKLOG_CHARACTERS", 100)
    reader, writer = full_pipe
    stream = BackgroundStream(writer)
    for number in range(1000):
        stream.write(f"line {number:04}\n")
    kept, accounted_for = 0, 0
    while accounted_for < 1000:
        if dropped := re.match(r"WARNING (\d+) line\(s\) were dropped", line := reader.readline()):
            accounted_for += int(dropped[1])
        elif line.strip():
            assert line == f"line {accounted_for:04}\n"
            kept, accounted_for = kept + 1, accounted_for + 1
    assert accounted_for == 1000
    assert kept <= 20  # Ten that are being written, and ten that wait.


@pipes
async def test_a_bot_whose_console_takes_nothing_plays_on_and_stops_when_told(discord, start_unread):
    ann = discord.guild().member("Ann")
    bot = start_unread(discord.token)
    await discord.connected(20)
    assert "1,000" in (await ann.slash("chips")).text
    bot.terminate()
    assert await asyncio.to_thread(bot.wait, 10) == 0


@pipes
async def test_a_bot_that_fails_ends_though_it_cannot_say_why(start_unread):
    bot = start_unread("not.the.one")
    await eventually(lambda: bot.poll() is not None, within=20)
    assert bot.returncode == 78
