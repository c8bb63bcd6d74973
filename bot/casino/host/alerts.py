"""Decides when the host is sent an alert: once for a trouble, again after each day, and once more when it is over.

What must outlast the process is kept in a folder beside the database, since the database may be the trouble. Each note
there is an empty file named `SUBJECT.STATE.TIME`, which even a full disk usually has room for.
"""

import hashlib
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bot.casino import days
from bot.casino.clock import is_near
from bot.casino.host import health
from bot.casino.host.health import Trouble, Troubles
from bot.store.file import hand_over
from bot.version import VERSION

QUIET_SECONDS = 120
"""A trouble must stay away this long to count as over, so that one which comes and goes is told once."""
MANY_CRASHES = 3
"""This many within an hour are a trouble."""

HEADLINES = {
    Trouble.DATABASE_CLOSED: ("The casino is closed.", "The database is sound again, and the casino is open."),
    Trouble.CANNOT_START: ("The bot cannot start.", "The bot has started."),
    Trouble.CANNOT_WRITE: ("The database cannot be written.", "The database can be written again."),
    Trouble.COMMANDS_REFUSED: ("Discord refuses the commands.", "Discord has taken the commands."),
    Trouble.BOOKS_UNBALANCED: ("The books do not balance.", "The books balance again."),
    Trouble.BACKUP_FAILED: ("Backups are failing.", "Backups work again."),
    Trouble.JOURNAL_FAILED: ("Breaks and deletions are not being backed up.", "They are being backed up again."),
    Trouble.LOW_SPACE: ("The disk is nearly full.", "The disk has room again."),
    Trouble.FEW_LOGINS: ("The day's logins are running low.", "The bot has enough logins again."),
    Trouble.CRASHING: ("The bot keeps crashing.", "The bot no longer keeps crashing."),
}
"""These are the words for the start and the end of each trouble.

Those that keep the bot from reaching Discord have none.
"""

_TOLD, _OVER, _RUN, _REFUSED = "told", "over", "run", "refused"
_CRASHING = (
    "It was killed or crashed {count} times in the last hour. Read the end of its log before each start, check that "
    "the machine has memory to spare, and run `blackjack doctor`."
)


class Alert(NamedTuple):
    """Holds a message that the host is due."""

    trouble: Trouble
    headline: str
    details: str | None
    """This is the cause and the way out, or None if the trouble is over."""
    at: int
    key: str
    """This is the same in every process that finds this alert due, so that Discord can drop all but one of them."""


class _Note(NamedTuple):
    at: int
    subject: str
    state: str

    @property
    def file_name(self) -> str:
        return f"{self.subject}.{self.state}.{self.at}"


class Alerts:
    """Remembers, for all the processes of one database, what the host was told and how earlier runs ended."""

    def __init__(self, database: Path, troubles: Troubles, clock: Callable[[], float] = time.time) -> None:
        self._database, self._troubles, self._clock = database, troubles, clock
        self._folder = Path(f"{database}.alerts")
        self._run_id = secrets.token_hex(8)
        self._unsaved: dict[str, _Note] = {}
        self._last_seen: dict[Trouble, float] = {}

    def due(self) -> Iterator[Alert]:
        """Yield the alerts that are due. Each stays due until `mark_sent`."""
        now = self._clock()
        current = health.published(self._database, now) | self._troubles.current
        self._last_seen |= dict.fromkeys(current, now)
        for trouble, (start, end) in HEADLINES.items():
            last = self._latest(trouble)
            told_at = last.at if last and last.state == _TOLD else None
            key = _digest(f"{self._database.absolute()} {trouble} {trouble in current} {last}")
            if trouble in current:
                if told_at is None or not is_near(now, told_at, days.DAY):
                    yield Alert(trouble, start, current[trouble], int(now), key)
            elif told_at is not None and self._is_over(trouble, told_at, now):
                yield Alert(trouble, end, None, int(now), key)

    def mark_sent(self, alert: Alert) -> None:
        self._save(_Note(alert.at, alert.trouble, _TOLD if alert.details else _OVER))

    def mark_running(self) -> bool:
        """Note that this process lives, and report if many have not ended in order. Return whether notes can be kept.

        It must be repeated: a note that has gone stale is taken for a crash.
        """
        now = self._clock()
        is_saved = self._save(_Note(int(now), self._run_id, _RUN))
        crashes = 0
        for note in self._notes():
            if note.state in (_RUN, _REFUSED) and not is_near(now, note.at, days.HOUR):
                self._delete(note)
            elif note.state == _RUN and not is_near(now, note.at, health.STALE_SECONDS):
                crashes += 1
        if crashes >= MANY_CRASHES:
            self._troubles.report(Trouble.CRASHING, _CRASHING.format(count=crashes))
        else:
            self._troubles.clear(Trouble.CRASHING)
        return is_saved

    def mark_stopped(self) -> None:
        """Note that this process ends in order. The folder goes too, if it holds nothing else."""
        if note := self._latest(self._run_id):
            self._delete(note)
        with suppress(OSError):
            self._folder.rmdir()

    def mark_refused(self, token: str) -> None:
        """Note that Discord has refused this token, or this release, for good."""
        self._save(_Note(int(self._clock()), _digest(VERSION + token), _REFUSED))

    def was_refused(self, token: str) -> bool:
        """Return whether `mark_refused` was called within the hour, with this token and by this release."""
        note = self._latest(_digest(VERSION + token))
        return note is not None and is_near(self._clock(), note.at, days.HOUR)

    def _is_over(self, trouble: Trouble, told_at: int, now: float) -> bool:
        """Return whether a check since the alert has found all well. A process that has just started has made none."""
        if trouble in self._last_seen and abs(now - self._last_seen[trouble]) < QUIET_SECONDS:
            return False
        cleared_at = self._troubles.cleared_at.get(trouble)
        return cleared_at is not None and (cleared_at >= told_at or told_at > now)  # The clock may have been set back.

    def _notes(self) -> Iterator[_Note]:
        with suppress(OSError):
            for file in list(self._folder.iterdir()):
                with suppress(ValueError):  # Such as a file manager's own file.
                    subject, state, at = file.name.split(".")
                    yield _Note(int(at), subject, state)

    def _latest(self, subject: str) -> _Note | None:
        saved = max((note for note in self._notes() if note.subject == subject), default=None)
        return self._unsaved.get(subject, saved)

    def _save(self, note: _Note) -> bool:
        """Replace the subject's note, and return whether that worked. If not, this process alone remembers it."""
        try:
            if not self._folder.is_dir():
                self._folder.mkdir(exist_ok=True)
                hand_over(self._folder, self._folder.parent)
            (self._folder / note.file_name).touch()
        except OSError:
            self._unsaved[note.subject] = note
            return False
        self._unsaved.pop(note.subject, None)
        for old in self._notes():
            if old.subject == note.subject and old != note:
                self._delete(old)
        return True

    def _delete(self, note: _Note) -> None:
        with suppress(OSError):
            (self._folder / note.file_name).unlink()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]  # Discord takes a nonce of 25 characters.
