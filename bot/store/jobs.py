"""Stores work that is long, or for later. A row lasts until its work is done."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from bot.store.transaction import Tx


class JobKind(StrEnum):
    SEASON = "season"
    IMPORT = "import"
    ABANDONED_IMPORT = "abandoned import"
    DELETE_MEMBER = "delete member"
    QUEUED_DELETION = "queued deletion"
    DELETE_SERVER = "delete server"
    WRITE_JOURNAL = "write journal"
    UNDO = "undo"
    LIFT_BARS = "lift bars"
    TIDY = "tidy"
    FILL_IN_DAYS = "fill in days"
    START_TOURNAMENT = "start tournament"
    END_TOURNAMENT = "end tournament"
    CHECK_WINNERS = "check winners"
    REPEAT_TOURNAMENT = "repeat tournament"
    POST_TOURNAMENT = "post tournament"
    UPDATE_TOURNAMENT_POST = "post tournament update"
    POST_SEASON = "post season"
    POST_SEASON_UNDONE = "post season undone"
    POST_LOG = "post log"
    POST_WARNING = "post warning"
    POST_WEEK = "post week"
    POST_CHALLENGE = "post challenge"
    MOVE_ROLE = "move role"
    SYNC_ROLE = "sync role"
    END_ROLES = "end roles"
    CALENDAR = "calendar"


@dataclass(slots=True)
class Job:
    id: int
    casino_id: int | None
    """This is None for a job that covers every casino."""
    kind: JobKind
    state: dict[str, int]
    """This holds what the job was asked, and how far it has come."""
    closes: bool
    """If true, the job's server is closed until it is done."""
    due_at: int


_SELECT = "SELECT id, casino_id, kind, state, closes, due_at FROM jobs"


def add(tx: Tx, kind: JobKind, state: dict[str, int], *, closes: bool, due_at: int) -> Job:
    added = tx.db.execute(
        "INSERT INTO jobs (casino_id, kind, state, closes, due_at, saved_at) VALUES (?, ?, ?, ?, ?, ?)",
        (tx.scope, kind, json.dumps(state), closes, due_at, tx.now),
    )
    assert added.lastrowid
    return Job(added.lastrowid, tx.scope, kind, state, closes, due_at)


def load(tx: Tx, job_id: int) -> Job | None:
    return next(iter(_select(tx, "id = ?", job_id)), None)


def due(tx: Tx, kinds: Collection[JobKind], limit: int = -1) -> list[Job]:
    """Return this process's jobs that are due, oldest first.

    A short wait that began in the future had a wrong clock, and is over.
    """
    is_due = "due_at <= ?1 OR (saved_at > ?1 + 86400 AND due_at - saved_at <= 3600)"
    is_wanted = f"kind IN ({', '.join('?' * len(kinds))})"
    return _select(tx, f"({is_due}) AND {is_wanted} AND {tx.ours()} ORDER BY id LIMIT ?", tx.now, *kinds, limit)


def closing(tx: Tx) -> list[Job]:
    """Return the jobs that nobody may see half done, of this casino or with `EVERYWHERE` of all.

    They are the one that a server waits for, and deletions in the bot's own casino, for which only their members wait.
    """
    return _select(tx, "(closes OR kind = 'delete member') AND casino_id = ifnull(?, casino_id)", tx.scope)


def is_deleting(tx: Tx, user_id: int) -> bool:
    """Return whether a member's data is being deleted from this casino."""
    deletions = _select(tx, "kind = 'delete member' AND casino_id = ?", tx.casino_id)
    return any(job.state["user_id"] == user_id for job in deletions)


def of_kind(tx: Tx, kind: JobKind) -> list[Job]:
    """Return this casino's jobs of one kind, whether or not they are due."""
    return _select(tx, "casino_id IS ? AND kind = ?", tx.scope, kind)


def exists(tx: Tx, kind: JobKind) -> bool:
    return bool(of_kind(tx, kind))


def is_set_for(tx: Tx, kind: JobKind, due_at: int) -> bool:
    """Return whether the casino has a job of this kind that is due at exactly this time."""
    return bool(_select(tx, "due_at = ? AND casino_id IS ? AND kind = ?", due_at, tx.scope, kind))


def save(tx: Tx, job: Job) -> None:
    tx.db.execute(
        "UPDATE jobs SET state = ?, due_at = ?, saved_at = ? WHERE id = ?",
        (json.dumps(job.state), job.due_at, tx.now, job.id),
    )


def delete(tx: Tx, job: Job) -> None:
    tx.db.execute("DELETE FROM jobs WHERE id = ?", (job.id,))


def _select(tx: Tx, condition: str, *values: object) -> list[Job]:
    return [
        Job(job_id, casino_id, JobKind(kind), json.loads(state), bool(closes), due_at)
        for job_id, casino_id, kind, state, closes, due_at in tx.db.execute(f"{_SELECT} WHERE {condition}", values)
    ]
