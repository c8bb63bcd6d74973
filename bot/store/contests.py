"""This module stores contests and their entries. The schema says what each column holds."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from typing import Any

from bot.model import Contest, ContestKind, Entrant
from bot.store.members import on_boards
from bot.store.transaction import BATCH, Tx

_CONTEST = [field.name for field in fields(Contest)]
_ENTRY = [field.name for field in fields(Entrant)]
_ON_BOARDS = on_boards("entries.casino_id", "user_id")
_CURRENT_NAME = """ifnull((SELECT nullif(members.name, '') FROM members
                           WHERE members.casino_id = entries.casino_id AND members.id = user_id), name)"""
_UNFINISHED = "state IN ('offered', 'running', 'ending', 'paying')"


def add(tx: Tx, contest: Contest) -> None:
    """Store a new contest, and fill in its id and that of its own casino."""
    contest.id = _insert(tx, "contests", _CONTEST, contest)
    contest.own_casino_id = -contest.id  # Any id would do that no server can have.
    save(tx, contest)


def save(tx: Tx, contest: Contest) -> None:
    _update(tx, "contests", _CONTEST, contest)


def load(tx: Tx, contest_id: int | None) -> Contest | None:
    return next(_contests(tx, "id = ?", contest_id), None)


def unfinished(tx: Tx, kind: ContestKind) -> list[Contest]:
    return list(_contests(tx, f"kind = ? AND {_UNFINISHED}", kind))


def latest_tournament(tx: Tx) -> Contest | None:
    return next(_contests(tx, "kind = 'tournament' ORDER BY id DESC LIMIT 1"), None)


def ending_by(tx: Tx, moment: int) -> list[tuple[int, int]]:
    """Return the casino and the id of each running tournament, on any server, that ends by this moment."""
    rows = tx.db.execute(
        """SELECT casino_id, id FROM contests WHERE casino_id IN (SELECT casino_id FROM jobs WHERE due_at <= ?1)
           AND kind = 'tournament' AND state = 'running' AND ends_at <= ?1""",
        (moment,),
    )
    return rows.fetchall()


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
    """Add a finished hand to a member's entry."""
    tx.db.execute(
        "UPDATE entries SET played = played + 1, score = score + ? WHERE contest_id = ? AND user_id = ?",
        (net + contest.min_bet, contest.id, user_id),
    )


def ranked(tx: Tx, contest: Contest, limit: int = -1) -> Iterator[Entrant]:
    """Best first, without those who are out or off the boards. Read no more of it than is needed."""
    columns = ", ".join(_CURRENT_NAME if column == "name" else column for column in _ENTRY)
    query = f"""SELECT {columns} FROM entries WHERE contest_id = ? AND NOT is_out AND {_ON_BOARDS}
                ORDER BY score DESC, id LIMIT ?"""
    return (Entrant(*row) for row in tx.db.execute(query, (contest.id, limit)))


def rank_of(tx: Tx, contest: Contest, entry: Entrant) -> int:
    """Equal scores share a rank. A winner who has gone off the boards since the end leaves a gap."""
    ahead = tx.db.execute(
        f"""SELECT count(*) FROM entries
            WHERE contest_id = ? AND score > ? AND NOT is_out AND (place NOTNULL OR {_ON_BOARDS})""",
        (contest.id, entry.score),
    )
    return int(ahead.fetchone()[0]) + 1


def rule_out(tx: Tx, contest: Contest) -> None:
    """At the end, so that one who comes back to the boards does not stand above the winners."""
    tx.db.execute(f"UPDATE entries SET is_out = 1 WHERE contest_id = ? AND NOT {_ON_BOARDS}", (contest.id,))


def owe(tx: Tx, awards: Iterable[tuple[int, int, int, int]]) -> None:
    """Each is a place, the chips from the house and from the stakes, and the entry's id."""
    tx.db.executemany("UPDATE entries SET place = ?, from_house = ?, from_stakes = ?, is_owed = 1 WHERE id = ?", awards)


def erase_entry(tx: Tx, entry_id: int, *, is_out: bool) -> None:
    """Remove from an entry all that tells whose it was."""
    tx.db.execute(
        "UPDATE entries SET user_id = NULL, name = '', seed_part = '', is_out = ? WHERE id = ?", (is_out, entry_id)
    )


def owe_stakes_back(tx: Tx, contest: Contest) -> None:
    tx.db.execute("UPDATE entries SET from_stakes = ?, is_owed = 1 WHERE contest_id = ?", (contest.stake, contest.id))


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


def _insert(tx: Tx, table: str, columns: list[str], row: Any) -> int:
    _id, *values = astuple(row)
    added = tx.db.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES (NULL{', ?' * len(values)})", values)
    assert added.lastrowid
    return added.lastrowid


def _update(tx: Tx, table: str, columns: list[str], row: Any) -> None:
    changes = ", ".join(f"{column} = ?" for column in columns[1:])
    tx.db.execute(f"UPDATE {table} SET {changes} WHERE id = ?", [*(getattr(row, name) for name in columns[1:]), row.id])
