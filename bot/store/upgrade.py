"""Converts an older release's database, and says in the log how that is going."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.errors import Unusable
from bot.store import migrate, older_files
from bot.store.errors import explained, restore_command

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 5.0


@dataclass(slots=True)
class UpgradeProgress:
    """Says how far a step has come."""

    detail: str = ""


@contextmanager
def logged_step(doing: str) -> Iterator[UpgradeProgress]:
    """Log that a step begins, and every few seconds that it goes on."""
    progress, is_over, began = UpgradeProgress(), threading.Event(), time.monotonic()

    def report() -> None:
        while not is_over.wait(PROGRESS_SECONDS):
            log.info("%s: %s%.0f s so far.", doing, progress.detail, time.monotonic() - began)

    log.info("%s.", doing)
    reporter = threading.Thread(target=report)  # One statement can take most of the time, and reports nothing.
    reporter.start()
    try:
        yield progress
    finally:
        is_over.set()
        reporter.join()


def convert(db: sqlite3.Connection, path: Path, backup: Path) -> None:
    """Migrate inside the open transaction, and raise if that broke the keys or the books.

    A fault that `backup` has too does not stop the upgrade, since only an upgraded file can be settled.
    """
    problem = f"{path} could not be upgraded, and was left as it is"
    with explained(problem, "Check the free space, or go back to the release before."):
        with logged_step("Converting the database") as progress:
            migrate.migrate(db, lambda done, total: setattr(progress, "detail", f"change {done + 1} of {total}, "))
        with logged_step("Checking the converted database"):
            faults = list(migrate.faults(db))
            if faults:
                with closing(sqlite3.connect(backup)) as before:
                    older_files.use_current_names(before)
                    known = set(migrate.faults(before))
                faults = [fault for fault in faults if fault not in known]
    if faults:
        raise Unusable(
            f"{problem}. {faults[0].text} `blackjack audit` tells more. "
            f"Go back to the release before, or run {restore_command(path)}."
        )
