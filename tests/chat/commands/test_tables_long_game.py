"""Seven members play sixty rounds at one table, with random timing, double clicks, walk-outs and restarts."""

import asyncio
import random
import re

from bot.casino.admin import settings
from tests.harness import eventually, sql


async def test_an_evening_at_a_table(running, discord, guild, casino, floor, clock):
    rng = random.Random(6)
    discord.validate = False  # Other tests check these messages against the schema, which is slow.
    for name, value in (("rules", "vegas"), ("starting_chips", "100k"), ("pictures", "off")):
        await floor.do(1, settings.change, name, value, guild_id=guild.id)
    members = [guild.member(name) for name in ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus")]
    shown = []

    async def press(member, label):
        await asyncio.sleep(rng.random() * 0.004)
        seen = table.snapshot()
        if any(each.startswith(label) for each in seen.labels):
            clicks = [await member.click(seen, label, force=True, wait=False) for _ in range(1 + (rng.random() < 0.1))]
            await asyncio.gather(*(click.acknowledged() for click in clicks))

    async def painted():
        await eventually(lambda: not sql(casino.path, "SELECT 1 FROM live_messages WHERE shown != version"))

    async def let_the_clock_run_out():
        await painted()
        ((clock.now, version),) = sql(casino.path, "SELECT deadline, version FROM live_messages")
        await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE shown > ?", version))

    async def start_round():
        """Whoever comes last brings the deal on, unless someone sits out."""
        await press(members[0], "Join")
        coming = [member for member in members[1:] if rng.random() > 0.03]
        if rng.random() < 0.2:
            await press(coming[0], "Join")
            await press(coming[0], "Leave")
        rounds = sql(casino.path, "SELECT count(position) FROM rounds")
        await asyncio.gather(*(press(member, "Join") for member in coming))
        await painted()
        if sql(casino.path, "SELECT count(position) FROM rounds") == rounds:
            await (press(members[0], "Deal") if rng.random() < 0.8 else let_the_clock_run_out())
            await painted()

    async def finish_round():
        present = [member for member in members if rng.random() > 0.03]
        while waiting := [member for member in present if re.search(f"{member.name}.*to move", table.text)]:
            moves = [each.label for each in table.buttons if each.label != "Hint" and not each.disabled]
            await asyncio.gather(*(press(member, rng.choice([*moves, "Stay", "Stay"])) for member in waiting))
            await painted()
        while "Next round" not in table.text:
            await let_the_clock_run_out()
        nets = re.findall(r"· \*\*([+−]?\d+)\*\*", table.text)
        shown.append([int(net.replace("−", "-")) for net in nets])

    async with running():
        table = await members[0].slash("table", bet="25")
        await start_round()
    while len(shown) < 60:
        clock.now += 3600  # The bot was off in the middle of a round.
        before = sql(casino.path, "SELECT moves FROM rounds")
        async with running():
            await table.until(lambda message: int(re.search(r"<t:(\d+)", message.text)[1]) > clock.now)
            assert sql(casino.path, "SELECT moves FROM rounds") == before
            for _ in range(20):
                await finish_round()
                await start_round()

    stored = sql(casino.path, "SELECT round_id, net FROM seats WHERE net NOT NULL ORDER BY round_id, place")
    nets = [net for each in shown for net in each]
    assert len(nets) > 390
    assert nets == [net for _, net in stored][: len(nets)]
