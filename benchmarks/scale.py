"""Each command's latency with a million rounds stored, beside a tenth of that: python -m benchmarks.scale

The small database is played by the real casino. The large one is ten copies of it, under other ids, in one server.
"""

import asyncio
import random
import sqlite3
import statistics
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import typer

from benchmarks.load import real_bot, scratch, until, verdict
from bot.casino.context import Context, Request
from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.store import casinos
from engine import Move
from tests.double import Guild
from tests.harness import GUILD, sql

FIRST_MEMBER, APART = 10**17, 10**7
COPIES = {  # A table, and its columns that hold an id.
    "accounts": ["id"],
    "members": ["id", "last_round_id", "shoe_id"],
    "stats": ["user_id"],
    "shoes": ["id"],
    "rounds": ["id", "shoe_id"],
    "seats": ["id", "round_id", "user_id"],
    "transfers": ["id", "source", "target", "round_id"],
}
COMMANDS = {
    "bet": {"amount": "10"},
    "stay": {},
    "chips": {},
    "daily": {},
    "leaderboard": {},
    "leaderboard profit": {"by": "profit", "period": "week"},
    "leaderboard win_rate": {"by": "win_rate"},
    "history": {},
    "stats": {},
    "fair": {},
}


def play(ctx: Context, users: list[int], rng: random.Random) -> None:
    for user in users:
        who = Request(rng.getrandbits(60), GUILD, user, f"Member {user % APART}")
        if not hands.bet(ctx, who, rng.randint(1, 500)).round_view.view.is_over:
            hands.play(ctx, who, Move.STAY)


async def fill(path: Path, members: int) -> None:
    """Ten rounds a member on average: one each, and the rest by a few regulars more than others."""
    rng, users = random.Random(1), range(FIRST_MEMBER, FIRST_MEMBER + members)
    rounds = [*users, *rng.choices(users, [rng.expovariate(1) ** 2 for _ in users], k=9 * members)]
    async with CasinoRunner(path, replace(Settings(), starting_chips=10**6)) as casino:
        await casino.run(casinos.add, GUILD)
        await casino.run(play, GUILD, rounds, rng)
    sql(path, "UPDATE seats SET is_graded = 1")


def multiply(small: Path, large: Path) -> None:
    sql(small, "VACUUM INTO ?", str(large))
    with closing(sqlite3.connect(large)) as db, db:
        db.execute("ATTACH ? AS small", (str(small),))
        for shift in range(APART, 10 * APART, APART):
            for table, ids in COPIES.items():
                names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
                columns = ", ".join(f"iif({n} > 0, {n} + {shift}, {n})" if n in ids else n for n in names)
                db.execute(f"INSERT OR IGNORE INTO main.{table} SELECT {columns} FROM small.{table}")
        db.execute("UPDATE accounts SET balance = 10 * balance WHERE id < 0")


async def visit(guild: Guild, user: int, latencies: dict[str, list[float]]) -> None:
    member = guild.member("Member", id=user)
    for name, options in COMMANDS.items():
        asked = await member.slash(name.split()[0], **options, wait=False)
        if (await asked.answer()).embeds:  # Not a refused /stay after a blackjack.
            latencies[name].append(asked.latency * 1000)


async def compare(folder: Path, members: int, visits: int) -> None:
    small, large = folder / "small.db", folder / "large.db"
    await fill(small, members)
    multiply(small, large)
    rng, timings = random.Random(2), (defaultdict(list), defaultdict(list))
    for path in (small, large):
        ((people, rounds),) = sql(path, "SELECT (SELECT count(*) FROM members), (SELECT count(*) FROM rounds)")
        print(f"{people:,} members and {rounds:,} rounds: {path.stat().st_size / 1e6:.0f} MB")
    async with (
        real_bot(pictures=False, guild_id=GUILD, db=small) as (_, few),
        real_bot(pictures=False, guild_id=GUILD, db=large) as (_, many),
    ):
        # Each makes a backup on starting.
        await until(lambda: (folder / "large.db.backups").is_dir() and not any(folder.glob("*/*.partial")), 1)
        # The visits overlap, since each command spends most of its time on the way.
        async with asyncio.TaskGroup() as visitors:
            for user in rng.sample(range(FIRST_MEMBER, FIRST_MEMBER + members), visits):
                visitors.create_task(visit(few, user, timings[0]))
                await asyncio.sleep(0.07)
                visitors.create_task(visit(many, user + APART * rng.randrange(10), timings[1]))
                await asyncio.sleep(0.07)
    print(f"{'median ms':21} small  large  ratio")
    for name in COMMANDS:
        few_ms, many_ms = (statistics.median(each[name]) for each in timings)
        print(f"/{name:20} {few_ms:5.2f}  {many_ms:5.2f}  {many_ms / few_ms:5.2f} {verdict(many_ms <= 1.2 * few_ms)}")


def main(members: int = 10_000, visits: int = 200) -> None:
    with scratch() as folder:
        asyncio.run(compare(folder, members, visits))


if __name__ == "__main__":
    typer.run(main)
