"""This module stores contests and their entries. The schema says what each column holds."""

from collections.abc import Iterator
from dataclasses import astuple, fields
from typing import Any, Literal, NamedTuple

from bot.model import Contest, ContestKind, Entrant
from bot.store.members import on_boards
from bot.store.transaction import BATCH, Tx

_CONTEST = [field.name for field in fields(Contest)]
_ENTRY = [field.name for field in fields(Entrant)]
_FINISHED = "contest_id = :contest AND is_out = 0 AND final_stack NOTNULL"
_CAN_WIN = f"({on_boards('entries.casino_id', 'user_id')} AND ifnull(user_id < :too_new, true))"
_CURRENT_NAME = """ifnull((SELECT nullif(members.name, '') FROM members
                           WHERE members.casino_id = entries.casino_id AND members.id = user_id), name)"""
_UNFINISHED = "state IN ('offered', 'running', 'ending', 'paying')"


class FinisherStanding(NamedTuple):
    ahead: int
    tied: int
    """This many have the same stack, counting the finisher."""
    tied_and_earlier: int
    """This many of those entered earlier."""


def add(tx: Tx, contest: Contest) -> None:
    """Store a new contest, and fill in its id and that of its own casino."""
    contest.id = _insert(tx, "contests", _CONTEST, contest)
    contest.own_casino_id = -contest.id  # Any id would do that no server can have.
    save(tx, contest)


def save(tx: Tx, contest: Contest) -> None:
    _update(tx, "contests", _CONTEST, contest)


def load(tx: Tx, contest_id: int | None) -> Contest | None:
    return next(_contests(tx, "id = ?", contest_id), None)


def unfinished(tx: Tx, kind: ContestKind, user_id: int | None = None) -> list[Contest]:
    """Return the casino's contests of one kind that are not over, or only those in which a member has an entry."""
    is_theirs = "(?3 ISNULL OR EXISTS (SELECT 1 FROM entries WHERE contest_id = contests.id AND user_id = ?3))"
    return list(_contests(tx, f"kind = ? AND {_UNFINISHED} AND {is_theirs}", kind, user_id))


def latest_tournament(tx: Tx) -> Contest | None:
    return next(_contests(tx, "kind = 'tournament' ORDER BY id DESC LIMIT 1"), None)


def any_of_casino(tx: Tx) -> Contest | None:
    """Return any one of the casino's contests."""
    return next(_contests(tx, "true LIMIT 1"), None)


def delete_some(tx: Tx, contest: Contest) -> bool:
    """Delete a batch of a contest's entries, or at last the contest. Return whether there is more to delete."""
    some = f"SELECT id FROM entries WHERE contest_id = ? LIMIT {BATCH}"
    if tx.db.execute(f"DELETE FROM entries WHERE id IN ({some})", (contest.id,)).rowcount:
        return True
    tx.db.execute("DELETE FROM contests WHERE id = ?", (contest.id,))
    return False


def forget_some_lapsed(tx: Tx) -> bool:
    """Delete a batch of duels that nobody accepted, on any server, and return whether there were any."""
    some = f"""SELECT id FROM contests WHERE kind = 'duel' AND state = 'over' AND entrants = 0
               AND id NOT IN (SELECT contest_id FROM live_messages WHERE contest_id NOTNULL) LIMIT {BATCH}"""
    return tx.db.execute(f"DELETE FROM contests WHERE id IN ({some})").rowcount > 0


def add_entry(tx: Tx, contest: Contest, user_id: int, name: str) -> Entrant:
    entry = Entrant(0, contest.id, tx.casino_id, user_id, name, 0, contest.stack - contest.hands * contest.min_bet)
    entry.id = _insert(tx, "entries", _ENTRY, entry)
    return entry


def save_entry(tx: Tx, entry: Entrant) -> None:
    _update(tx, "entries", _ENTRY, entry)


def entry_of(tx: Tx, contest: Contest, user_id: int) -> Entrant | None:
    return next(_entries(tx, "contest_id = ? AND user_id = ?", contest.id, user_id), None)


def entries(tx: Tx, contest: Contest) -> list[Entrant]:
    """Return a contest's entries in the order that they came."""
    return list(_entries(tx, "contest_id = ? ORDER BY id", contest.id))


def entries_of_member(tx: Tx, user_id: int, limit: int = -1) -> list[Entrant]:
    return list(_entries(tx, "casino_id = ? AND user_id = ? LIMIT ?", tx.casino_id, user_id, limit))


def count_hand(tx: Tx, contest: Contest, user_id: int, net: int) -> None:
    """Add a finished hand to a member's entry. If they can play no more, note their final stack."""
    if entry := entry_of(tx, contest, user_id):
        entry.played += 1
        entry.score += net + contest.min_bet
        entry.final_stack = None if contest.has_hands_for(entry) else contest.stack_of(entry)
        save_entry(tx, entry)


def ranked(tx: Tx, contest: Contest, limit: int, too_new: int | None = None) -> list[Entrant]:
    """Return the best finishers who can win: those on the boards whose id is below `too_new`."""
    return _named(tx, f"{_FINISHED} AND {_CAN_WIN} ORDER BY final_stack DESC, id", contest, too_new, limit)


def playing(tx: Tx, contest: Contest, limit: int, too_new: int | None) -> list[Entrant]:
    """Return the best of those who can win, and who have begun but not finished."""
    begun = "contest_id = :contest AND played AND final_stack ISNULL AND NOT is_out"
    return _named(tx, f"{begun} AND {_CAN_WIN} ORDER BY score DESC", contest, too_new, limit)


def standing_of(tx: Tx, contest: Contest, entry: Entrant, too_new: int | None) -> FinisherStanding:
    """Return where a finisher stands. A winner who has gone off the boards since the end leaves a gap."""
    counts = tx.db.execute(
        f"""SELECT count(*) FILTER (WHERE final_stack > :stack), count(*) FILTER (WHERE final_stack = :stack),
                   count(*) FILTER (WHERE final_stack = :stack AND id < :id)
            FROM entries WHERE {_FINISHED} AND final_stack >= :stack AND (place NOTNULL OR {_CAN_WIN})""",
        {"contest": contest.id, "stack": entry.final_stack, "id": entry.id, "too_new": too_new},
    )
    return FinisherStanding(*counts.fetchone())


def count_finishers(tx: Tx, contest: Contest, most: int) -> int:
    """Count the finishers who are not ruled out, stopping at `most`."""
    query = f"SELECT count(*) FROM (SELECT 1 FROM entries WHERE {_FINISHED} LIMIT :most)"
    return int(tx.db.execute(query, {"contest": contest.id, "most": most}).fetchone()[0])


def count_with_stack(tx: Tx, contest: Contest, comparison: Literal[">", "="], stack: int | None) -> int:
    """Count the finishers who are not ruled out, and whose final stack is above, or equal to, this one."""
    query = f"SELECT count(*) FROM entries WHERE {_FINISHED} AND final_stack {comparison} :stack"
    return int(tx.db.execute(query, {"contest": contest.id, "stack": stack}).fetchone()[0])


def next_to_place(tx: Tx, contest: Contest) -> list[Entrant]:
    """Return the batch of finishers that follows those who have been placed, best first."""
    query = f"""SELECT {", ".join(_ENTRY)} FROM entries WHERE {_FINISHED}
                ORDER BY final_stack DESC, id LIMIT {BATCH} OFFSET :placed"""
    return [Entrant(*row) for row in tx.db.execute(query, {"contest": contest.id, "placed": contest.placed})]


def rule_out_some(tx: Tx, contest: Contest, too_new: int | None) -> bool:
    """Rule out a batch of those who cannot win, and return whether there may be more.

    It is done at the end, so that one who comes back to the boards does not stand above the winners.
    """
    some = f"""SELECT entries.id FROM members INDEXED BY members_off_boards
               CROSS JOIN entries ON contest_id = :contest AND user_id = members.id AND NOT is_out
               WHERE members.casino_id = :casino AND (is_barred OR is_hidden OR has_left OR stats_deleted_week)
               AND (is_barred OR is_hidden OR has_left)
               UNION ALL SELECT id FROM entries WHERE contest_id = :contest AND user_id >= :too_new AND NOT is_out
               LIMIT {BATCH}"""
    values = {"contest": contest.id, "casino": tx.casino_id, "too_new": too_new}
    return tx.db.execute(f"UPDATE entries SET is_out = 1 WHERE id IN ({some})", values).rowcount > 0


def erase_entry(tx: Tx, entry_id: int, *, is_out: bool) -> None:
    """Remove from an entry all that tells whose it was."""
    tx.db.execute(
        "UPDATE entries SET user_id = NULL, name = '', seed_part = '', is_out = ? WHERE id = ?", (is_out, entry_id)
    )


def refund_some(tx: Tx, contest: Contest, chips: int) -> bool:
    """Owe these chips to each of a batch of entrants who are owed nothing, and return whether there may be more."""
    some = f"SELECT id FROM entries INDEXED BY entries_not_owed WHERE contest_id = ? AND NOT is_owed LIMIT {BATCH}"
    query = f"UPDATE entries SET from_stakes = ?, is_owed = 1 WHERE id IN ({some})"
    return tx.db.execute(query, (chips, contest.id)).rowcount == BATCH


def next_owed(tx: Tx, contest: Contest) -> Entrant | None:
    """Return an entry that has yet to be paid."""
    return next(_entries(tx, "id = (SELECT id FROM entries WHERE contest_id = ? AND is_owed)", contest.id), None)


def duel_record(tx: Tx, one: int | None, other: int | None) -> tuple[int, int, int]:
    """Return how many duels each of two members has won against the other, and how many they tied."""
    (record,) = tx.db.execute(
        """SELECT count(*) FILTER (WHERE mine.place < theirs.place), count(*) FILTER (WHERE mine.place > theirs.place),
                  count(*) FILTER (WHERE mine.place = theirs.place)
           FROM entries AS mine CROSS JOIN contests ON contests.id = mine.contest_id AND kind = 'duel'
           CROSS JOIN entries AS theirs ON theirs.contest_id = mine.contest_id AND theirs.user_id = ?
           WHERE mine.casino_id = ? AND mine.user_id = ?""",
        (other, tx.casino_id, one),
    )
    return tuple(record)


def _contests(tx: Tx, condition: str, *values: object) -> Iterator[Contest]:
    query = f"SELECT {', '.join(_CONTEST)} FROM contests WHERE casino_id = ? AND {condition}"
    return (Contest(**dict(zip(_CONTEST, row, strict=True))) for row in tx.db.execute(query, (tx.casino_id, *values)))


def _entries(tx: Tx, condition: str, *values: object) -> Iterator[Entrant]:
    return (
        Entrant(*row) for row in tx.db.execute(f"SELECT {', '.join(_ENTRY)} FROM entries WHERE {condition}", values)
    )


def _named(tx: Tx, condition: str, contest: Contest, too_new: int | None, limit: int) -> list[Entrant]:
    """Return entries with the names that their members have now."""
    columns = ", ".join(_CURRENT_NAME if column == "name" else column for column in _ENTRY)
    values = {"contest": contest.id, "too_new": too_new, "limit": limit}
    return [
        Entrant(*row) for row in tx.db.execute(f"SELECT {columns} FROM entries WHERE {condition} LIMIT :limit", values)
    ]


def _insert(tx: Tx, table: str, columns: list[str], row: Any) -> int:
    _id, *values = astuple(row)
    added = tx.db.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES (NULL{', ?' * len(values)})", values)
    assert added.lastrowid
    return added.lastrowid


def _update(tx: Tx, table: str, columns: list[str], row: Any) -> None:
    changes = ", ".join(f"{column} = ?" for column in columns[1:])
    tx.db.execute(f"UPDATE {table} SET {changes} WHERE id = ?", [*(getattr(row, name) for name in columns[1:]), row.id])
