"""Queues each break and deletion for the journal among the backups, from which a restore can carry it over.

Whoever writes the journal calls `waiting`, `write` and `done`.
"""

from pathlib import Path

from bot.casino.context import Context, only_reads
from bot.model import EVERYWHERE
from bot.store import jobs, privacy_choices
from bot.store.jobs import Job, JobKind
from bot.store.members import Member
from bot.store.privacy_choices import WHOLE_SERVER, PrivacyChoices
from bot.store.transaction import BATCH, Tx


def note_member(tx: Tx, member: Member) -> None:
    """Queue a member's break and deletion, as they now stand."""
    _queue(tx, member.id, {name: getattr(member, name) or 0 for name in PrivacyChoices._fields})


def note_deleted_server(tx: Tx) -> None:
    """Queue the deletion of all of a server's data."""
    _queue(tx, WHOLE_SERVER, {"last_deletion_at": tx.now})


@only_reads
def waiting(ctx: Context) -> list[Job]:
    """Return some of the jobs that are due. They all go to the process that makes the backups."""
    return jobs.due(ctx, [JobKind.WRITE_JOURNAL], BATCH)


def write(path: Path, due: list[Job], now: float) -> None:
    """Write these jobs' entries to the journal of the database at `path`. It blocks its thread."""
    privacy_choices.append_to_journal(path, [job.state for job in due], now)


def done(ctx: Context, written: list[Job]) -> None:
    """Take these jobs off the queue."""
    for job in written:
        jobs.delete(ctx, job)


def _queue(tx: Tx, user_id: int, choices: dict[str, int]) -> None:
    entry = {"casino_id": tx.casino_id, "user_id": user_id, **choices}
    jobs.add(Tx(tx.db, EVERYWHERE, tx.now), JobKind.WRITE_JOURNAL, entry, closes=False, due_at=0)
