"""A long read holds up only the long reads of its own server."""

import asyncio
import threading

from bot.casino import snapshot
from tests.harness import ANN, GUILD


async def test_a_long_read_holds_up_no_command_and_no_other_servers_read(casino, floor):
    let_go = threading.Event()
    slow = asyncio.create_task(snapshot.read(casino.path, GUILD, lambda tx: let_go.wait(5)))
    await asyncio.sleep(0)
    assert await floor.chips(ANN) == 1000
    assert await snapshot.read(casino.path, GUILD + 1, lambda tx: tx.casino_id) == GUILD + 1
    let_go.set()
    assert await slow


async def test_one_servers_long_reads_take_turns(casino):
    second_began = threading.Event()
    first = snapshot.read(casino.path, GUILD, lambda tx: second_began.wait(0.1))
    second = snapshot.read(casino.path, GUILD, lambda tx: second_began.set())
    did_overlap, _ = await asyncio.gather(first, second)
    assert not did_overlap
