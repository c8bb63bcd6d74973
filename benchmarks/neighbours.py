"""How long one server's member waits while another server does something big: python -m benchmarks.neighbours

The member asks to bet or stay nine times a second. With --kills, each job is instead cut short by SIGKILL many times.
--quick leaves out what takes longest: the import of a million balances, and the server with a million rounds.
"""

import asyncio
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Awaitable
from functools import partial
from pathlib import Path

import typer

from benchmarks.load import DELAY, megabytes, scratch, until, verdict
from benchmarks.scale import FIRST_MEMBER, fill, multiply
from bot.casino.contests import tournaments
from bot.casino.context import Context, Request
from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.model import HouseAccount
from bot.store import casinos, contests, ledger
from engine import Move
from tests.double import BotProcess, Double
from tests.double.attachments import Upload
from tests.harness import CHANNEL, DAY, GUILD, assert_sound, sql

CROWDED, WHALES, IMPORTING = (GUILD + number for number in (1, 2, 3))
TINY = range(GUILD + 100, GUILD + 130)
WALLETS, IMPORTED, ROUNDS = 400_000, 1_000_000, 100_000
UPLOADED, ENTRANTS = 100_000, 20_000
MOST_TIMES, MOST_MEGABYTES = 20, 200


def open_wallets(ctx: Context, count: int) -> None:
    casinos.add(ctx)
    for first in range(FIRST_MEMBER, FIRST_MEMBER + count, 1000):
        wallets = [(user, user % 997) for user in range(first, min(first + 1000, FIRST_MEMBER + count))]
        ledger.set_wallets(ctx, wallets, HouseAccount.IMPORT)


def play_alone(ctx: Context) -> None:
    casinos.add(ctx)
    for number in range(ROUNDS):
        who = Request(number, WHALES, FIRST_MEMBER, "Whale")
        if not hands.bet(ctx, who, 1).round_view.view.is_over:
            hands.play(ctx, who, Move.STAY)


def fill_tournament(ctx: Context) -> None:
    """Start a tournament whose entrants all count as finished with the same stack, the most work at its end."""
    host = Request(0, CROWDED, FIRST_MEMBER, "Host", (CHANNEL,))
    plan = tournaments.propose(ctx, host, tournaments.TournamentOptions())
    tournaments.start(ctx, host, plan.confirmation_id)
    contest = contests.latest_tournament(ctx)
    for user in range(FIRST_MEMBER, FIRST_MEMBER + ENTRANTS):
        tournaments.enter(ctx, Request(0, CROWDED, user, "Entrant", (CHANNEL,)), contest.id)
    ctx.db.execute("UPDATE entries SET final_stack = ? WHERE contest_id = ?", (contest.stack, contest.id))


async def build(folder: Path, quick: bool) -> Path:
    path = folder / "blackjack.db"
    if not quick:
        await fill(folder / "small.db", 10_000)
        multiply(folder / "small.db", path)
    async with CasinoRunner(path, Settings(starting_chips=10**6)) as casino:
        await casino.run(open_wallets, CROWDED, WALLETS)
        await casino.run(fill_tournament, CROWDED)
        await casino.run(play_alone, WHALES)
        for guild_id in TINY:
            await casino.run(open_wallets, guild_id, 3)
    sql(path, "UPDATE seats SET is_graded = 1")
    rows = (f"{user},{user % 991}\n" for user in range(FIRST_MEMBER, FIRST_MEMBER + IMPORTED))
    (folder / "balances.csv").write_text("user_id,chips\n" + "".join(rows))
    return path


class Scene:
    """The bot, and the big things that can be asked of it. Each returns when it is done."""

    def __init__(self, discord: Double, path: Path) -> None:
        self.path, self.bot = path, BotProcess(discord, path.parent, {"BLACKJACK_STARTING_CHIPS": "1m"})
        self.neighbour = discord.guild().member("Neighbour")
        self.boss = discord.guild(id=CROWDED).member("Boss", admin=True)
        self.whale = discord.guild(id=WHALES).member("Whale", id=FIRST_MEMBER)

    async def back_up(self) -> None:
        await until(lambda: any(self.path.parent.glob("*.backups/daily-*")), 0.1)

    async def season(self, wait: bool = True) -> None:
        await self.boss.click(await self.boss.slash("casino season"), "Start it", wait=wait)

    async def look_around(self) -> None:
        for command in ("leaderboard", "tournament", "moderate log"):
            assert (await self.boss.slash(command)).embeds
        assert (await self.boss.click(await self.boss.slash("casino economy"), "Details")).embeds
        assert (await self.boss.slash("moderate member", user_id=str(FIRST_MEMBER))).embeds

    async def preview_rules(self) -> None:
        assert "Apply" in (await self.boss.slash("casino settings", name="rules", value="vegas,decks=7")).labels

    async def preview_upload(self) -> None:
        rows = "".join(f"{user},5\n" for user in range(FIRST_MEMBER, FIRST_MEMBER + UPLOADED))
        file = Upload("balances.csv", f"user_id,chips\n{rows}".encode())
        assert "Import" in (await self.boss.slash("casino import", file=file)).labels

    async def end_tournament(self) -> None:
        await asyncio.to_thread(sql, self.path, "UPDATE contests SET ends_at = starts_at")
        await asyncio.to_thread(sql, self.path, "UPDATE jobs SET due_at = 0 WHERE kind = 'end tournament'")
        await until(lambda: sql(self.path, "SELECT 1 FROM contests WHERE state = 'over'"), 0.1)

    async def preview_undo(self) -> None:
        choices = await self.boss.slash("casino undo")
        self.preview = await self.boss.select(choices, choices.options[0].value)
        assert "Undo it" in self.preview.labels

    async def undo(self) -> None:
        assert "Undone" in (await self.boss.click(self.preview, "Undo it")).text

    async def download(self) -> None:
        answer = await self.whale.click(await self.whale.slash("privacy"), "Download")
        assert answer.files, answer

    async def delete_member(self, wait: bool = True) -> None:
        asked = await self.whale.click(await self.whale.slash("privacy"), "Delete my data")
        await self.whale.click(asked, "Delete for good", wait=wait)

    def start_import(self) -> subprocess.Popen:
        command = [sys.executable, "-m", "bot", "import", "balances.csv", "--guild", str(IMPORTING)]
        return subprocess.Popen(command, cwd=self.path.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    async def run_import(self) -> None:
        assert await asyncio.to_thread(self.start_import().wait) == 0

    async def restart_without(self, guild_ids: range | list[int]) -> None:
        """The tidy-up at its start then deletes them."""
        await self.bot.terminate()
        for guild_id in guild_ids:
            sql(self.path, "UPDATE casinos SET left_at = ? WHERE id = ?", int(time.time()) - 31 * DAY, guild_id)
        await self.bot.start()

    async def deletions(self) -> None:
        """Wait for those servers. Others that the double lacks count as having left too, but only just now."""
        await until(lambda: not sql(self.path, "SELECT 1 FROM casinos WHERE left_at < ?", time.time() - DAY), 0.1)

    async def waits_during(self, work: Awaitable[None]) -> tuple[list[float], float]:
        """The neighbour's waits in milliseconds, and the most megabytes that the bot held."""
        working, waits, most = asyncio.ensure_future(work), [], 0.0
        asked = []
        while not working.done():  # With no wait for the answer, which the delay would hold up.
            for command, options in (("bet", {"amount": "1"}), ("stay", {})):
                asked.append(await self.neighbour.slash(command, **options, wait=False))
                most = max(most, megabytes(self.bot))
                await asyncio.sleep(0.05 + DELAY / 4)
        for each in asked:
            assert "error" not in (await each.answer()).text
            waits.append(each.latency * 1000)
        await working
        return waits, most


async def measure(scene: Scene, quick: bool) -> None:
    def report(name: str, seconds: float, waits: list[float], most: float) -> None:
        longest, log = max(waits), Path(f"{scene.path}-wal").stat().st_size / 1e6
        is_met = longest < MOST_TIMES * usual and most < MOST_MEGABYTES and log < 9
        print(
            f"{name:28} {seconds:7.1f} {longest:11.0f} {longest / usual:12.0f} {most:7.0f} {log:14.1f}",
            verdict(is_met),
            flush=True,
        )

    async def timed(work: Awaitable[None]) -> tuple[float, list[float], float]:
        began = time.perf_counter()
        waits, most = await scene.waits_during(work)
        seconds = time.perf_counter() - began
        await scene.waits_during(asyncio.sleep(2))
        return seconds, waits, most

    async def during(name: str, work: Awaitable[None]) -> None:
        report(name, *await timed(work))

    backup = await timed(scene.back_up())
    usual = statistics.median((await scene.waits_during(asyncio.sleep(10)))[0])
    print(f"The usual wait is {usual:.1f} ms.\n{'during':28} seconds  longest ms  times usual  bot MB  -wal MB after")
    report("the daily backup", *backup)
    await during("nothing", asyncio.sleep(20))
    await during("reports and boards", scene.look_around())
    await during("a preview of new rules", scene.preview_rules())
    await during(f"an upload of {UPLOADED:,}", scene.preview_upload())
    await during(f"the end of a {ENTRANTS:,}-way tie", scene.end_tournament())
    await during(f"a season, {WALLETS:,} wallets", scene.season())
    await during("the preview of its undo", scene.preview_undo())
    await during("that undo", scene.undo())
    if not quick:
        await during(f"an import of {IMPORTED:,}", scene.run_import())
    await during(f"a download, {ROUNDS:,} rounds", scene.download())
    await during("deleting that member", scene.delete_member())
    await scene.restart_without(TINY)
    await during("deleting 30 tiny servers", scene.deletions())
    if not quick:
        await scene.restart_without([GUILD])
        await during("deleting a million rounds", scene.deletions())


async def kill(scene: Scene, rng: random.Random) -> None:
    def balances(guild_id: int) -> list[int]:
        with reading(scene.path, guild_id) as tx:
            return [chips for _, chips in ledger.wallets(tx)]

    async def kill_until_done(name: str) -> None:
        kills, is_under_way = 0, partial(sql, scene.path, "SELECT 1 FROM jobs WHERE closes")
        await until(is_under_way, within=60)
        await asyncio.sleep(0.2)  # For its first slices.
        while is_under_way():
            await scene.bot.kill()
            await scene.bot.start()
            kills += 1
            await asyncio.sleep(rng.random() * (1 + kills / 4))
        assert kills, f"{name} ended before it could be killed."
        print(f"{name}: done through {kills} kills", flush=True)

    await scene.back_up()
    await scene.season(wait=False)
    await kill_until_done("A season")
    assert balances(CROWDED) == [10**6] * WALLETS
    await scene.delete_member(wait=False)
    await kill_until_done("A member's deletion")
    assert balances(WHALES) == []
    for moment in ("SELECT 1 FROM imported_balances LIMIT 1", "SELECT 1 FROM jobs WHERE closes"):
        assert balances(IMPORTING) == []
        importing = scene.start_import()
        await until(partial(sql, scene.path, moment), 0.01)
        await asyncio.sleep(rng.random())
        importing.kill()
        importing.wait()
    await kill_until_done("An import, itself killed twice")
    assert balances(IMPORTING) == [user % 991 for user in range(FIRST_MEMBER, FIRST_MEMBER + IMPORTED)]
    await scene.restart_without([GUILD])
    await kill_until_done("A server's deletion")
    assert sql(scene.path, "SELECT count(*) FROM seats") == [(0,)]
    assert_sound(scene.path)
    print("Each ended whole, and the audit passes.")


async def run(folder: Path, kills: bool, quick: bool) -> None:
    path = await build(folder, quick and not kills)
    print(f"{sql(path, 'SELECT count(*) FROM rounds')[0][0]:,} rounds, {path.stat().st_size / 1e6:.0f} MB", flush=True)
    async with Double(validate=False, memory=2000, delay=DELAY) as discord:
        discord.patience, scene = 600, Scene(discord, path)
        async with scene.bot:
            await (kill(scene, random.Random(1)) if kills else measure(scene, quick))


def main(kills: bool = False, quick: bool = False) -> None:
    with scratch() as folder:
        asyncio.run(run(folder, kills, quick))


if __name__ == "__main__":
    typer.run(main)
