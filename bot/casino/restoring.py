"""Restores a backup, after carrying members' breaks and deletions into it.

A deletion is done again on the backup, by the code that did it the first time. It keeps its original time, which is how
any later restore tells a backup from before the deletion from one that the member had already come back to.
"""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bot.casino.context import Context
from bot.casino.dispatcher import next_slice
from bot.casino.economy import given_roles
from bot.casino.members import privacy
from bot.casino.runner import CasinoRunner
from bot.errors import StoreError
from bot.model import EVERYWHERE, RoleHolder
from bot.store import guilds, jobs, ledger, older_files, privacy_choices
from bot.store import restoring as restoring_store
from bot.store.file import as_stored, database_id, is_backup_of
from bot.store.jobs import JobKind
from bot.store.privacy_choices import WHOLE_SERVER, ChoicesByMember, PrivacyChoices
from bot.store.restoring import StagedBackup, savepoint
from bot.store.transaction import Tx
from engine import BlackjackError


class LostPlay(NamedTuple):
    """Counts the play that the database has and the backup has not."""

    rounds: int
    transfers: int
    guilds: int
    last_at: int | None


@dataclass(slots=True)
class CarryOver:
    """Holds what has happened since the backup, and must outlast the restore."""

    is_complete: bool
    """If true, the file that is replaced could tell all of it."""
    deleted_guilds: list[int]
    doubtful_guilds: list[int]
    """These servers had removed the bot, and the present file lacks them, with no proof that they were deleted."""
    breaks: ChoicesByMember = field(default_factory=dict)
    deletions: ChoicesByMember = field(default_factory=dict)
    roles: list[tuple[int, RoleHolder, bool]] = field(default_factory=list)
    """Discord's roles do not go back with the file, so those that have changed are brought in line with it."""

    @property
    def is_empty(self) -> bool:
        return not (self.breaks or self.deletions or self.deleted_guilds or self.roles)


class Restore:
    """Takes a restore through its steps. The database is unchanged until `finish`."""

    def __init__(self, backup: StagedBackup) -> None:
        self._backup = backup
        self.path = backup.path
        self.staged = backup.staged
        """This is a copy of the backup, as it will be restored."""

    @property
    def is_of_older_release(self) -> bool:
        return self._backup.is_of_older_release

    def loss(self) -> LostPlay | None:
        """Return what the restore would lose, or None if the present file cannot tell."""
        counts = self._backup.count_lost()
        return LostPlay(*counts) if counts else None

    def find_carry_over(self, backup_folders: Collection[Path], now: float) -> CarryOver:
        """Compare the backup with the present file, and with the journal and the other backups in these folders."""
        latest, is_complete = self._latest_choices(backup_folders)
        deleted, doubtful = self._deleted_guilds(latest)
        found = CarryOver(is_complete, deleted, doubtful, roles=self._backup.changed_roles())
        for member in self._backup.erased_members():
            choices = latest.get(member, PrivacyChoices())
            if not (choices.last_deletion_at or choices.tombstone_since):
                # The deletion's own record has expired. Dated a year back, the new one goes at the next tidy-up.
                found.deletions[member] = PrivacyChoices(tombstone_since=int(now) - privacy.KEPT_SECONDS)
        known: ChoicesByMember = {}
        with as_stored(self._backup.staged) as db:
            privacy_choices.add_from_database(known, db)
            older_files.use_current_names(db)
            for member, choices in latest.items():
                casino_id, user_id = member
                if user_id == WHOLE_SERVER:
                    continue
                in_backup = (
                    PrivacyChoices() if casino_id in found.deleted_guilds else known.get(member, PrivacyChoices())
                )
                is_spread = choices.break_everywhere_until > max(now, in_backup.break_everywhere_until)
                if is_spread or choices.break_until > max(now, in_backup.break_until):
                    found.breaks[member] = choices
                if _is_deleted_since(Tx(db, casino_id, int(now)), user_id, choices, in_backup):
                    found.deletions[member] = choices
        return found

    def _latest_choices(self, backup_folders: Collection[Path]) -> tuple[ChoicesByMember, bool]:
        """Return all breaks and deletions that are known, and whether the present file could be read whole."""
        latest: ChoicesByMember = {}
        present = self._backup.present
        is_complete = bool(present and privacy_choices.add_from_database(latest, present))
        is_complete &= not self._backup.lacks_own_log
        own_id = database_id(self.staged)
        for folder in backup_folders:
            privacy_choices.add_from_journal(latest, folder, own_id)
            for other in () if is_complete else folder.glob("*.db"):  # The journal goes back only a week.
                if is_backup_of(other, own_id):
                    with suppress(StoreError), as_stored(other) as db:
                        privacy_choices.add_from_database(latest, db)
        return latest, is_complete

    def _deleted_guilds(self, latest: ChoicesByMember) -> tuple[list[int], list[int]]:
        """Return the servers whose data is proved to have been deleted since the backup, and those where it may be."""
        with as_stored(self.staged) as db:
            older_files.use_current_names(db)
            left = guilds.left(Tx(db, EVERYWHERE, 0))
        deleted, missing = self._backup.missing_guilds(left)
        for guild_id, left_at in left.items():
            if latest.get((guild_id, WHOLE_SERVER), PrivacyChoices()).last_deletion_at > left_at:
                deleted.add(guild_id)
        return sorted(deleted), sorted(missing - deleted)

    def carry_over(self, found: CarryOver, casino: CasinoRunner) -> list[tuple[int, int]]:
        """Change the staged backup, upgrading it if it is older. Return the members whose deletion failed on it."""
        if found.is_empty:
            return []
        failed = []
        with self._backup.editing() as db:
            for casino_id in found.deleted_guilds:
                _finish_job(casino, db, casino_id)
                with casino.context(db, casino_id) as ctx:
                    jobs.add(ctx, JobKind.DELETE_SERVER, {}, closes=True, due_at=0)
                _finish_job(casino, db, casino_id)
            for casino_id in sorted({casino_id for casino_id, _ in found.breaks | found.deletions}):
                _finish_job(casino, db, casino_id)
                with casino.context(db, casino_id) as ctx:
                    ctx.ensure_stored()
            for (casino_id, user_id), choices in found.deletions.items():
                try:
                    with savepoint(db):
                        with casino.context(db, casino_id) as ctx:
                            _delete_again(ctx, user_id, choices)
                        _finish_job(casino, db, casino_id)
                except (BlackjackError, LookupError, ValueError, sqlite3.IntegrityError):  # A hand that cannot be paid.
                    failed.append((casino_id, user_id))
            for (casino_id, user_id), choices in found.breaks.items():
                with casino.context(db, casino_id) as ctx:
                    member = ctx.members.get(user_id)
                    member.break_until, member.break_seconds = choices.break_until, choices.break_seconds
                    member.break_everywhere_until = choices.break_everywhere_until
            for casino_id, holder, is_given in found.roles:
                with casino.context(db, casino_id) as ctx:
                    (given_roles.take_unrecorded if is_given else given_roles.queue)(ctx, holder)
        return failed

    def finish(self, aside: Path) -> bool:
        """Put the backup in place, and return whether there was a file to keep as `aside`."""
        return self._backup.finish(aside)


@contextmanager
def begin(path: Path, backup: Path) -> Iterator[Restore]:
    """Check a backup and prepare its restore, unless a bot is running. None can start until the block ends."""
    with restoring_store.stage(path, backup) as staged:
        yield Restore(staged)


def _is_deleted_since(backup: Tx, user_id: int, latest: PrivacyChoices, in_backup: PrivacyChoices) -> bool:
    """Return whether a member has deleted their data since the backup was made."""
    if latest.last_deletion_at:
        return latest.last_deletion_at > in_backup.last_deletion_at
    # Version 1 forgot a deletion once the member came back. But all of their ledger then dates from after it.
    if latest.tombstone_since <= max(in_backup.tombstone_since, in_backup.last_deletion_at):
        return False
    first = next(ledger.transfers(backup, user_id), None)
    return first is None or first.at <= latest.tombstone_since


def _delete_again(ctx: Context, user_id: int, choices: PrivacyChoices) -> None:
    before = ctx.members.get(user_id)
    kept = privacy.start_deletion(ctx, user_id)
    kept.last_deletion_at = max(before.last_deletion_at, choices.last_deletion_at)
    kept.stats_deleted_week = max(before.stats_deleted_week, choices.stats_deleted_week)
    kept.tombstone_since = choices.tombstone_since or choices.last_deletion_at


def _finish_job(casino: CasinoRunner, db: sqlite3.Connection, casino_id: int) -> None:
    while closing := jobs.closing(Tx(db, casino_id, 0)):
        with casino.context(db, casino_id) as ctx:
            next_slice(ctx, closing[0].id)
