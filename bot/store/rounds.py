"""This module stores rounds and their seats.

A round is stored as its shoe, bets and moves, and the engine deals it again when it is needed.
"""

import json
from bisect import insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from bot.store import ids, shoes
from bot.store.shoes import StoredShoe
from bot.store.transaction import BATCH, Tx
from engine import Action, Move, Record, Round, act, replay

NEWEST = 2**63 - 1


class MoveFlag(StrEnum):
    """A flag tells the coach of the circumstances in which a move was made."""

    HINTED = "hinted"
    FORCED = "forced"  # Made for the member, not by them.
    SHORT = "short"  # They could not afford a further stake.
    LAST_STAKE = "last stake"  # They could afford a split, but no stake after it.


class FlaggedMove(NamedTuple):
    seat: int
    move: Move
    flags: tuple[str, ...]


class TableSeat(NamedTuple):
    """A table seat is a member's number at a table, and their net over their earlier rounds there."""

    number: int | None
    earlier_net: int | None


NO_PLACE = TableSeat(None, None)


@dataclass(slots=True)
class StoredSeat:
    id: int
    user_id: int | None
    name: str
    bet: int
    seed_part: str
    net: int | None = None
    is_hinted: bool = False
    place: int | None = None
    earlier_net: int | None = None


@dataclass(slots=True)
class StoredRound:
    id: int
    casino_id: int
    shoe: StoredShoe
    table_id: int | None
    position: int | None = None
    ended_at: int | None = None
    moves: list[FlaggedMove] = field(default_factory=list)
    seats: list[StoredSeat] = field(default_factory=list)
    _played: Round | None = field(default=None, repr=False)

    @property
    def played(self) -> Round:
        """Return the round as it stands after its moves. It is dealt again only once."""
        if self._played is None:
            self._played = replay(self.record())
        return self._played

    def play(self, seat: int, move: Move, flags: Iterable[MoveFlag]) -> None:
        """Make a move, in memory. `save` stores it."""
        self._played = act(self.played, move, seat)
        self.moves.append(FlaggedMove(seat, move, tuple(flags)))

    @property
    def number(self) -> int:
        return ids.number(self.id)

    @property
    def is_dealt(self) -> bool:
        return self.position is not None

    @property
    def seats_to_move(self) -> list[int]:
        return [seat for seat in range(len(self.seats)) if self.played.legal_moves(seat)]

    def seat_of(self, user_id: int | None) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if user_id and seat.user_id == user_id), None)

    def record(self) -> Record:
        """Return what the engine needs to deal the round again."""
        assert self.position is not None
        actions = tuple(Action(seat, move) for seat, move, _ in self.moves)
        return Record(self.shoe.rules, self.shoe.at(self.position), tuple(seat.bet for seat in self.seats), actions)


_SELECT = f"""
    SELECT rounds.id, shoes.casino_id, table_id, rounds.position, ended_at, moves,
           seats.id, user_id, ifnull(name, ''), bet, seed_part, net, is_hinted, place, earlier_net, {shoes.COLUMNS}
    FROM rounds JOIN shoes ON shoes.id = rounds.shoe_id
    LEFT JOIN seats ON round_id = rounds.id
    LEFT JOIN members ON members.casino_id = seats.casino_id AND members.id = user_id"""


def _select(tx: Tx, condition: str, *values: object) -> Iterator[StoredRound]:
    """Yield the rounds that meet a condition. Each comes as a row for each seat, or as one row if it has none."""
    stored = None
    for row in tx.db.execute(f"{_SELECT} WHERE {condition} ORDER BY rounds.id", values):
        round_id, casino_id, table_id, position, ended_at, moves, *rest = row
        seat_id, user_id, name, bet, seed_part, net, is_hinted, place, earlier_net, *shoe = rest
        if stored is None or stored.id != round_id:
            if stored:
                yield stored
            flagged = [FlaggedMove(seat, Move(move), tuple(flags)) for seat, move, *flags in json.loads(moves)]
            stored = StoredRound(round_id, casino_id, shoes.from_row(shoe), table_id, position, ended_at, flagged)
        if seat_id is not None:
            seat = StoredSeat(seat_id, user_id, name, bet, seed_part, net, is_hinted, place, earlier_net)
            insort(stored.seats, seat, key=attrgetter("id"))
    if stored:
        yield stored


def load(tx: Tx, round_id: int | None) -> StoredRound | None:
    return next(_select(tx, "rounds.id = ? AND shoes.casino_id = ?", round_id, tx.casino_id), None)


def open_round(tx: Tx, user_id: int) -> StoredRound | None:
    """Return the unfinished round in which the member has a seat, if any."""
    mine = "SELECT round_id FROM seats INDEXED BY one_open_hand WHERE casino_id = ? AND user_id = ? AND net IS NULL"
    return next(_select(tx, f"rounds.id = ({mine})", tx.casino_id, user_id), None)


def any_staked(tx: Tx) -> StoredRound | None:
    """Return one of the server's rounds that has chips on the table."""
    one = "SELECT round_id FROM seats INDEXED BY one_open_hand WHERE casino_id = ? AND net IS NULL LIMIT 1"
    return next(_select(tx, f"rounds.id = ({one})", tx.casino_id), None)


def all_staked(tx: Tx) -> Iterator[StoredRound]:
    """Yield the server's rounds that have chips on the table."""
    staked = "SELECT round_id FROM seats INDEXED BY one_open_hand WHERE casino_id = ? AND net IS NULL"
    return _select(tx, f"rounds.id IN ({staked})", tx.casino_id)


def of_shoe(tx: Tx, shoe_id: int) -> Iterator[StoredRound]:
    return _select(tx, "rounds.shoe_id = ?", shoe_id)


def of_member(tx: Tx, user_id: int) -> Iterator[StoredRound]:
    mine = "SELECT round_id FROM seats WHERE casino_id = ? AND user_id = ?"
    return _select(tx, f"rounds.id IN ({mine})", tx.casino_id, user_id)


def everywhere(tx: Tx) -> Iterator[StoredRound]:
    """Yield the rounds of every casino."""
    return _select(tx, "true")


def finished(tx: Tx, user_id: int, limit: int, *, before: int = NEWEST, after: int = 0) -> list[tuple[int, int]]:
    """Return the ids of a member's finished seats and of their rounds, the nearest to the given seat first."""
    return tx.db.execute(
        f"""SELECT id, round_id FROM seats WHERE casino_id = ? AND user_id = ? AND id > ? AND id < ? AND net IS NOT NULL
            ORDER BY id {"ASC" if after else "DESC"} LIMIT ?""",
        (tx.casino_id, user_id, after, before, limit),
    ).fetchall()


def create(tx: Tx, shoe: StoredShoe, table_id: int | None = None) -> StoredRound:
    """Add a round with no seats. A table's waits for its bets; any other is dealt from where the shoe stands."""
    position = None if table_id else shoe.position
    added = tx.db.execute(
        "INSERT INTO rounds (shoe_id, table_id, position) VALUES (?, ?, ?)", (shoe.id, table_id, position)
    )
    assert added.lastrowid
    return StoredRound(added.lastrowid, tx.casino_id, shoe, table_id, position)


def save(tx: Tx, stored: StoredRound) -> None:
    moves = json.dumps([(seat, move, *flags) for seat, move, flags in stored.moves])
    tx.db.execute(
        "UPDATE rounds SET position = ?, moves = ?, ended_at = ? WHERE id = ?",
        (stored.position, moves, stored.ended_at, stored.id),
    )


def delete(tx: Tx, stored: StoredRound) -> None:
    tx.db.execute("DELETE FROM rounds WHERE id = ?", (stored.id,))


def add_seat(tx: Tx, stored: StoredRound, user_id: int, name: str, bet: int, seed_part: str, place: TableSeat) -> None:
    added = tx.db.execute(
        """INSERT INTO seats (round_id, casino_id, user_id, bet, seed_part, place, earlier_net)
           VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (stored.id, tx.casino_id, user_id, bet, seed_part, *place),
    )
    assert added.lastrowid
    stored.seats.append(StoredSeat(added.lastrowid, user_id, name, bet, seed_part, None, False, *place))


def last_place(tx: Tx, table_id: int, user_id: int) -> TableSeat | None:
    """Return the member's seat in their latest round at a table, unless they have played many elsewhere since."""
    recent = "SELECT * FROM seats WHERE casino_id = ? AND user_id = ? ORDER BY id DESC LIMIT 50"
    row = tx.db.execute(
        f"""SELECT place, ifnull(earlier_net, 0) + net FROM ({recent}) AS recent
            CROSS JOIN rounds ON rounds.id = round_id WHERE table_id = ? ORDER BY recent.id DESC LIMIT 1""",
        (tx.casino_id, user_id, table_id),
    ).fetchone()
    return TableSeat(*row) if row else None


def follow(tx: Tx, stored: StoredRound) -> bool:
    """Note that a button under the round's result has placed a bet. Return False if one had before."""
    marked = tx.db.execute("UPDATE rounds SET is_followed = 1 WHERE id = ? AND NOT is_followed", (stored.id,))
    return marked.rowcount == 1


def remove_seat(tx: Tx, stored: StoredRound, seat: StoredSeat) -> None:
    tx.db.execute("DELETE FROM seats WHERE id = ?", (seat.id,))
    stored.seats.remove(seat)


def close_seat(tx: Tx, seat: StoredSeat, net: int) -> None:
    """Store what a seat has won or lost, which marks it as finished."""
    seat.net = net
    tx.db.execute("UPDATE seats SET net = ?, is_hinted = 0 WHERE id = ?", (net, seat.id))


def set_hinted(tx: Tx, seat: StoredSeat, is_hinted: bool) -> None:
    if seat.is_hinted != is_hinted:
        seat.is_hinted = is_hinted
        tx.db.execute("UPDATE seats SET is_hinted = ? WHERE id = ?", (is_hinted, seat.id))


def ungraded(tx: Tx, user_id: int | None, limit: int) -> list[tuple[int, int]]:
    """Return the ids of members and of their rounds that the coach has yet to grade."""
    return tx.db.execute(
        """SELECT user_id, round_id FROM seats INDEXED BY seats_to_grade
           WHERE casino_id = ? AND user_id BETWEEN ? AND ? AND net IS NOT NULL AND NOT is_graded LIMIT ?""",
        (tx.casino_id, user_id or 0, user_id or NEWEST, limit),
    ).fetchall()


def next_casino_to_grade(tx: Tx, after: int | None) -> int | None:
    """Return this process's first casino with ungraded rounds, or the next after this one. Contests are not graded."""
    row = tx.db.execute(  # Starting at the first casino that counts saves stepping over the seats of contests.
        f"""SELECT casino_id FROM seats INDEXED BY seats_to_grade
           WHERE casino_id >= ifnull(? + 1, (SELECT min(id) FROM casinos WHERE kind != 'contest'))
           AND {tx.ours()}
           AND net IS NOT NULL AND NOT is_graded AND (SELECT kind FROM casinos WHERE id = casino_id) != 'contest'
           ORDER BY casino_id LIMIT 1""",
        (after,),
    ).fetchone()
    return row[0] if row else None


def claim_grading(tx: Tx, round_id: int, user_id: int) -> bool:
    """Mark a seat as graded. Return False if another grader was faster, or the member is gone."""
    claimed = tx.db.execute(
        "UPDATE seats SET is_graded = 1 WHERE round_id = ? AND user_id = ? AND NOT is_graded", (round_id, user_id)
    )
    return claimed.rowcount == 1


def erase_some(tx: Tx, user_id: int) -> bool:
    """Delete some of a member's shoes with their rounds, and return whether there were any.

    A seat at a table stays, without its member, since the other players' rounds need it.
    """
    some = f"""SELECT seats.id, shoe_id, table_id FROM seats JOIN rounds ON rounds.id = round_id
               WHERE casino_id = ? AND user_id = ? LIMIT {BATCH}"""
    for statement in (
        f"""UPDATE seats SET user_id = NULL, seed_part = '', is_graded = 1
            WHERE id IN (SELECT id FROM ({some}) WHERE table_id NOTNULL)""",
        f"DELETE FROM shoes WHERE id IN (SELECT shoe_id FROM ({some}) WHERE table_id ISNULL)",
    ):
        if tx.db.execute(statement, (tx.casino_id, user_id)).rowcount:
            return True
    return False
