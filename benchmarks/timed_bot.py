"""Runs the real bot, and keeps a file of how long it has waited for the write lock and held it. cores.py starts it."""

import json
import os
import runpy
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bot.store import database, wal


class LockTimes(NamedTuple):
    commits: float
    waited: float
    held: float


def read_lock_times(folder: Path, pid: int) -> LockTimes:
    """Return the totals of the process that runs in this folder, as of some hundredths of a second ago."""
    return LockTimes(*json.loads((folder / f"{pid}.json").read_text()))


def timed(function: Callable[..., object], total: list[float]) -> Callable[..., object]:
    """Wrap a function so that `total` has its calls and its seconds."""

    def wrapper(*args: object) -> object:
        began = time.perf_counter()
        try:
            return function(*args)
        finally:
            total[:] = total[0] + 1, total[1] + time.perf_counter() - began

    return wrapper


def main() -> None:
    waits, commits, checkpoints = [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]
    wal.when_unlocked = timed(wal.when_unlocked, waits)
    database._commit = timed(database._commit, commits)
    wal.checkpoint = timed(wal.checkpoint, checkpoints)

    def publish() -> None:
        draft = Path(f"{os.getpid()}.partial")
        while True:
            draft.write_text(json.dumps(LockTimes(commits[0], waits[1], commits[1] + checkpoints[1] - waits[1])))
            draft.replace(draft.with_suffix(".json"))
            time.sleep(0.05)

    threading.Thread(target=publish, daemon=True).start()
    runpy.run_module("bot", run_name="__main__")


if __name__ == "__main__":
    if "DOUBLE_ADDRESS" not in os.environ:
        raise SystemExit("This bot is for the double alone. Run benchmarks.cores.")
    main()
