"""Keeps in one place whatever stops members from playing or puts data at risk, for the host to hear of.

Each process that has troubles lists them in a file of its own, in a folder beside the database. So another program can
read them while the database does not work, and no process overwrites another's.
"""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from bot.store.file import hand_over

STALE_SECONDS = 30
"""How long a process's word holds. There is room for a beat that waits out another's lock, and for one that is lost."""


class Trouble(StrEnum):
    """The kinds of trouble, with the gravest first."""

    DATABASE_CLOSED = "database closed"
    CANNOT_WRITE = "cannot write"
    NO_ANSWERS = "no answers"
    COMMANDS_REFUSED = "commands refused"
    BOOKS_UNBALANCED = "books unbalanced"
    BACKUP_FAILED = "backup failed"
    LOW_SPACE = "low space"


class Troubles:
    """The troubles that this process has now, each with a message that tells the host the cause and the way out."""

    def __init__(self, database: Path, clock: Callable[[], float] = time.time) -> None:
        self.current: dict[Trouble, str] = {}
        self._clock = clock
        self._file = _folder(database) / f"{secrets.token_hex(8)}.json"

    def report(self, trouble: Trouble, message: str) -> bool:
        """Note a trouble until it is cleared. Return whether it is new, and so worth a line in the log."""
        is_new = trouble not in self.current
        if self.current.get(trouble) != message:
            self.current[trouble] = message
            self.publish()
        return is_new

    def clear(self, trouble: Trouble) -> bool:
        """Note that a trouble is over. Return whether there was one."""
        if self.current.pop(trouble, None) is None:
            return False
        self.publish()
        return True

    def publish(self) -> bool:
        """Write the list for others to read, and return whether that worked. It must be repeated, or it goes stale."""
        if not self.current:
            self.withdraw()
            return True
        folder, draft = self._file.parent, self._file.with_suffix(".partial")
        try:
            folder.mkdir(exist_ok=True)
            hand_over(folder, folder.parent)
            draft.write_text(json.dumps({"at": self._clock(), "troubles": self.current}), "utf-8")
            draft.replace(self._file)
        except OSError:
            return False
        return True

    def withdraw(self) -> None:
        """Remove this process's list, those that killed processes left, and the folder if it is then empty."""
        with suppress(OSError):
            for file in self._file.parent.iterdir():
                if file.stem == self._file.stem or abs(time.time() - file.stat().st_mtime) > STALE_SECONDS:
                    file.unlink()
            self._file.parent.rmdir()


def published(database: Path, now: float) -> dict[Trouble, str]:
    """Return the troubles of every process that is running on a database."""
    found: dict[str, str] = {}
    for file in _folder(database).glob("*.json"):
        with suppress(FileNotFoundError, ValueError):  # It was withdrawn just now, or a power cut emptied it.
            listed = json.loads(file.read_text("utf-8"))
            if abs(now - listed["at"]) <= STALE_SECONDS:
                found |= listed["troubles"]
    return {trouble: found[trouble] for trouble in Trouble if trouble in found}


def _folder(database: Path) -> Path:
    return Path(f"{database}.troubles")
