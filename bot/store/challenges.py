"""This module stores the daily challenges, members' attempts at them, and what each member has practised."""

import json
from typing import NamedTuple

from bot.model import Attempt, Challenge, ChallengeAnswer, shared_ranks
from bot.store.members import on_boards
from bot.store.transaction import BATCH, Tx
from engine import Move
from engine.rules import read_stored

KEPT_DAYS = 3
"""A challenge is kept for its own day and the next, when its answers show, with room for a long day."""


class Finisher(NamedTuple):
    """A finisher is a member on a challenge's leaderboard."""

    user_id: int
    name: str
    right: int
    cost: int
    """This is what their wrong answers gave away. It only breaks ties."""


_MEMBERS_DRILLS = "drills WHERE casino_id = ? AND user_id = ?"
_RANKED = f"""attempts WHERE casino_id = :casino AND day = :day AND cost NOTNULL
             AND {on_boards(":casino", "user_id")}"""


def latest(tx: Tx, first_day: int, last_day: int) -> Challenge | None:
    """Return the latest challenge within these days, if there is one."""
    row = tx.db.execute(
        "SELECT day, rules, seed FROM challenges WHERE casino_id = ? AND day BETWEEN ? AND ? ORDER BY day DESC",
        (tx.casino_id, first_day, last_day),
    ).fetchone()
    if row is None:
        return None
    day, rules, seed = row
    return Challenge(day, read_stored(rules), seed)


def add(tx: Tx, challenge: Challenge) -> None:
    values = (tx.casino_id, challenge.day, challenge.seed, challenge.rules.full_text, tx.now)
    tx.db.execute("INSERT INTO challenges VALUES (?, ?, ?, ?, ?)", values)


def attempts(tx: Tx, user_id: int) -> list[Attempt]:
    """Return the member's attempts that have not expired."""
    rows = tx.db.execute(
        "SELECT day, name, answers, streak, is_shared, is_erased FROM attempts WHERE casino_id = ? AND user_id = ?",
        (tx.casino_id, user_id),
    )
    return [
        Attempt(day, name, _read_answers(answers), streak, bool(is_shared), bool(is_erased))
        for day, name, answers, streak, is_shared, is_erased in rows
    ]


def attempt(tx: Tx, user_id: int, day: int) -> Attempt:
    """Return the member's attempt on a day, or a blank one if they have not begun."""
    return next((each for each in attempts(tx, user_id) if each.day == day), Attempt(day))


def save_attempt(tx: Tx, user_id: int, mine: Attempt) -> None:
    cost = mine.cost if mine.is_finished else None
    values = (mine.day, mine.name, json.dumps(mine.answers), cost, mine.streak, mine.is_shared, mine.is_erased)
    tx.db.execute(
        """REPLACE INTO attempts (casino_id, user_id, right_answers, day, name, answers, cost, streak, is_shared,
                                  is_erased) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (tx.casino_id, user_id, mine.right, *values),
    )


def top(tx: Tx, day: int, limit: int) -> list[tuple[int, Finisher]]:
    """Return the day's best finishers with their ranks: by right answers, and then by how little they gave away."""
    rows = tx.db.execute(
        f"""SELECT user_id, name, right_answers, cost FROM {_RANKED}
            ORDER BY right_answers DESC, cost, user_id LIMIT :limit""",
        {"casino": tx.casino_id, "day": day, "limit": limit},
    )
    finishers = list(map(Finisher._make, rows))
    return list(zip(shared_ranks((one.right, one.cost) for one in finishers), finishers, strict=True))


def rank_of(tx: Tx, mine: Attempt) -> int:
    """Return the rank that a finished attempt has on its day's leaderboard."""
    is_ahead = "right_answers > :right OR (right_answers = :right AND cost < :cost)"
    values = {"casino": tx.casino_id, "day": mine.day, "right": mine.right, "cost": mine.cost}
    return int(tx.db.execute(f"SELECT count(*) + 1 FROM {_RANKED} AND ({is_ahead})", values).fetchone()[0])


def erase_member(tx: Tx, user_id: int) -> None:
    """Delete a member's answers and practice. Only the fact that they had their try stays, until it expires."""
    tx.db.execute(f"DELETE FROM {_MEMBERS_DRILLS}", (tx.casino_id, user_id))
    for each in attempts(tx, user_id):
        save_attempt(tx, user_id, Attempt(each.day, is_erased=True))


def forget_some_old(tx: Tx, began_before: int) -> bool:
    """Delete a batch of old challenges and their attempts, in every casino. Return whether there were any."""
    old = f"SELECT casino_id, day FROM challenges WHERE began_at < ? ORDER BY began_at LIMIT {BATCH}"
    some = f"SELECT casino_id, user_id, day FROM ({old}) CROSS JOIN attempts USING (casino_id, day) LIMIT {BATCH}"
    deletions = (
        f"DELETE FROM attempts WHERE (casino_id, user_id, day) IN ({some})",
        f"DELETE FROM challenges WHERE (casino_id, day) IN ({old})",
    )
    return any(tx.db.execute(deletion, (began_before,)).rowcount for deletion in deletions)


def _read_answers(text: str) -> tuple[ChallengeAnswer, ...]:
    return tuple(ChallengeAnswer(Move(move), cost) for move, cost in json.loads(text))


class Drill(NamedTuple):
    """A drill is one cell of the chart, as of the member's last answer to it. The schema explains the fields."""

    hand: str
    upcard: int
    code: str
    in_a_row: int
    turn: int
    mistakes_in_play: int


def drills(tx: Tx, user_id: int) -> list[Drill]:
    rows = tx.db.execute(f"SELECT {', '.join(Drill._fields)} FROM {_MEMBERS_DRILLS}", (tx.casino_id, user_id))
    return list(map(Drill._make, rows))


def last_drill_turn(tx: Tx, user_id: int) -> int:
    """Return how many practice answers the member has given."""
    return int(
        tx.db.execute(f"SELECT ifnull(max(turn), 0) FROM {_MEMBERS_DRILLS}", (tx.casino_id, user_id)).fetchone()[0]
    )


def save_drill(tx: Tx, user_id: int, drill: Drill) -> None:
    tx.db.execute("REPLACE INTO drills VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (tx.casino_id, user_id, *drill))
