"""The real process under load, while everything around it fails: python -m benchmarks.chaos

Linux only. With --folder on a file system of under 1 GB, that disk is really filled; elsewhere the process is forbidden
to write to any file, which SQLite meets as an I/O error.
"""

import asyncio
import random
import re
import shutil
import sqlite3
from collections import Counter
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import psutil
import typer

from benchmarks.load import DELAY, scratch, until
from bot.store.wal import LOCK_SECONDS
from tests.double import BotProcess, ClientRefusal, Double, Member
from tests.harness import assert_sound, shown_net, shown_round, sql

CHIPS = 1_000_000
SKIPPED = "Hint|Other|Receipt|Half|Twice|Max|Open"
ENV = {"BLACKJACK_RULES": "vegas", "BLACKJACK_STARTING_CHIPS": CHIPS}


class Crowd:
    """Members who press whatever they see, alone and at a table, and note each solo result that they are shown."""

    def __init__(self, discord: Double, path: Path, rng: random.Random) -> None:
        self.discord, self.path, self.rng = discord, path, rng
        self.guild = discord.guild()
        self.results: dict[tuple[int, int], int] = {}
        self.seen: Counter[str] = Counter()
        self.soloists = [self.guild.member(f"Solo {number}") for number in range(12)]
        self.friends = [self.guild.member(f"Friend {number}") for number in range(4)]
        self.screens = {}

    @asynccontextmanager
    async def playing(self):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._play(member)) for member in (*self.soloists, *self.friends)]
            yield
            for task in tasks:
                task.cancel()

    async def _play(self, member: Member) -> None:
        while True:
            with suppress(TimeoutError, ClientRefusal):
                await self._act(member)
            await asyncio.sleep(self.rng.random() * 0.02)

    async def _act(self, member: Member) -> None:
        is_solo = member in self.soloists
        key = member if is_solo else "table"
        screen = self.screens.get(key)
        labels = [label for label in (screen.labels if screen else ()) if not re.match(SKIPPED, label)]
        if labels and (not is_solo or self.rng.random() < 0.9):
            asked = await member.click(screen, self.rng.choice(labels), wait=False)
        elif is_solo:
            asked = await member.slash("bet", amount="10", wait=False)
        elif member is self.friends[0]:
            asked = await member.slash("table", bet="10", wait=False)
        else:
            return
        answer = await asked.answer(within=1)
        self.seen["errors shown" if "error `" in answer.text else "answers"] += 1
        if "table is closed" in answer.text:
            self.screens.pop(key, None)
        elif answer.embeds and not answer.private:
            self.screens[key] = answer
            if "Bet again" in "".join(answer.labels):
                net = shown_net(answer)
                assert self.results.setdefault((member.id, shown_round(answer)), net) == net, "A result changed."

    async def expect_play(self) -> None:
        """The bot must come back by itself, and finish rounds again."""
        wanted = len(self.results) + 3
        await until(lambda: len(self.results) >= wanted, 0.01, within=90)

    def check(self) -> None:
        assert_sound(self.path)
        stored = sql(self.path, "SELECT user_id, round_id, net FROM seats")
        assert self.results.items() <= {(user, round_id): net for user, round_id, net in stored}.items(), (
            "A result is lost."
        )
        ((held, wallets, won),) = sql(
            self.path,
            "SELECT sum(balance), sum(id > 0), (SELECT sum(net) FROM seats) FROM accounts WHERE id >= 0",
        )
        assert held == wallets * CHIPS + won, "Chips were lost or minted."


@asynccontextmanager
async def full_disk(crowd: Crowd, bot: BotProcess):
    filler, process = crowd.path.with_name("filler"), psutil.Process(bot.pid)
    if shutil.disk_usage(filler.parent).total < 2**30:
        sql(crowd.path, "PRAGMA wal_checkpoint(TRUNCATE)")  # Or the log would go on in space that it already has.
        with suppress(OSError), filler.open("wb", buffering=0) as file:
            while file.write(bytes(2**16)):
                pass
    else:
        process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
    yield 5
    filler.unlink(missing_ok=True)
    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))


@asynccontextmanager
async def locked_database(crowd: Crowd, bot: BotProcess):
    with closing(sqlite3.connect(crowd.path, isolation_level=None, timeout=30, check_same_thread=False)) as db:
        await asyncio.to_thread(db.execute, "BEGIN IMMEDIATE")
        yield LOCK_SECONDS + 3


@asynccontextmanager
async def second_bot(crowd: Crowd, bot: BotProcess):
    async with BotProcess(crowd.discord, crowd.path.parent, ENV):
        yield 10


@asynccontextmanager
async def gateway_drop_and_resume(crowd: Crowd, bot: BotProcess):
    await crowd.discord.drop_gateway(resumable=True, downtime=4)
    yield 5


@asynccontextmanager
async def gateway_drop_and_new_session(crowd: Crowd, bot: BotProcess):
    await crowd.discord.drop_gateway(resumable=False, downtime=4)
    yield 5


@asynccontextmanager
async def rate_limits_and_server_errors(crowd: Crowd, bot: BotProcess):
    crowd.discord.chaos = lambda route: crowd.rng.choice([429, 500, 502, 503]) if crowd.rng.random() < 0.2 else None
    yield 15
    crowd.discord.chaos = None


FAULTS = (
    full_disk,
    locked_database,
    second_bot,
    gateway_drop_and_resume,
    gateway_drop_and_new_session,
    rate_limits_and_server_errors,
)


async def run(folder: Path, kills: int, rng: random.Random) -> None:
    async with Double(validate=False, delay=DELAY) as discord:
        crowd = Crowd(discord, folder / "blackjack.db", rng)
        async with BotProcess(discord, folder, ENV) as bot:
            for fault in FAULTS:
                before = crowd.seen.copy()
                async with crowd.playing():
                    await crowd.expect_play()
                    async with fault(crowd, bot) as seconds:
                        await asyncio.sleep(seconds)
                    await crowd.expect_play()
                await asyncio.to_thread(crowd.check)
                print(f"{fault.__name__.replace('_', ' ')}: held, {dict(crowd.seen - before)}", flush=True)
            for kill in range(1, kills + 1):
                async with crowd.playing():
                    await crowd.expect_play()
                    await asyncio.sleep(rng.random() * 0.2)
                    await bot.kill()
                if kill % 100 == 0 or kill == kills:
                    crowd.check()
                    print(f"{kill:,} kills: held, with {len(crowd.results):,} results shown", flush=True)
                await bot.start()
        ((rounds, shared),) = sql(crowd.path, "SELECT count(*), count(table_id) FROM rounds")
        print(f"{rounds:,} rounds, of which {shared:,} at a table")


def main(kills: int = 200, seed: int = 1, folder: Path = Path()) -> None:
    with scratch(folder) as inside:
        asyncio.run(run(inside, kills, random.Random(seed)))


if __name__ == "__main__":
    typer.run(main)
