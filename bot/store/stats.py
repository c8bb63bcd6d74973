"""This module stores each member's running totals, for all time and by week, and their mistakes."""

from dataclasses import fields
from typing import NamedTuple

from bot.model import Mistake, Stats
from bot.store.transaction import BATCH, Tx
from engine import Move

ALL_TIME = 0


class Grade(NamedTuple):
    """A grade is what one seat's round adds to the totals. `Stats` explains the fields."""

    decisions: int
    best_decisions: int
    expected: float
    rounding: float
    forgone: float
    luck: float
    mistakes: tuple[Mistake, ...]


_LOAD = f"SELECT {', '.join(field.name for field in fields(Stats))} FROM stats"


def load(tx: Tx, user_id: int, period: int = ALL_TIME) -> Stats:
    """Return a member's totals for all time, or for the week that begins on the day `period`."""
    query = f"{_LOAD} WHERE casino_id = ? AND user_id = ? AND period = ?"
    return Stats(*tx.db.execute(query, (tx.casino_id, user_id, period)).fetchone() or ())


def weeks(tx: Tx, user_id: int) -> list[int]:
    """Return the Mondays of the weeks for which the member's totals have not expired."""
    query = "SELECT period FROM stats WHERE casino_id = ? AND user_id = ? AND period > 0 ORDER BY period"
    return [week for (week,) in tx.db.execute(query, (tx.casino_id, user_id))]


def streak(tx: Tx, user_id: int, period: int = ALL_TIME) -> int:
    """Return how many rounds the member has won in a row."""
    query = "SELECT streak FROM stats WHERE casino_id = ? AND user_id = ? AND period = ?"
    row = tx.db.execute(query, (tx.casino_id, user_id, period)).fetchone()
    return row[0] if row else 0


def contest_hands(tx: Tx, user_id: int) -> int:
    """Return how many hands the member has played in the casino's duels and tournaments."""
    query = "SELECT total(played) FROM entries WHERE casino_id = ? AND user_id = ?"
    return int(tx.db.execute(query, (tx.casino_id, user_id)).fetchone()[0])


def add_round(tx: Tx, user_id: int, week: int, net: int, is_blackjack: bool) -> None:
    """Add a finished round to the member's totals. A push neither extends a streak of wins nor ends it."""
    # The last five are spelled out since SQLite 3.37 refuses a REAL column's default in an insert's second row.
    tx.db.execute(
        """INSERT INTO stats (casino_id, user_id, period, rounds, wins, pushes, blackjacks, net, streak, best_streak,
                                biggest_win, expected, mistakes, luck, rounding, forgone)
           VALUES (?1, ?2, 0,  1, ?4 > 0, ?4 = 0, ?5, ?4, ?4 > 0, ?4 > 0, max(?4, 0), 0.0, 0.0, 0.0, 0.0, 0.0),
                  (?1, ?2, ?3, 1, ?4 > 0, ?4 = 0, ?5, ?4, ?4 > 0, ?4 > 0, max(?4, 0), 0.0, 0.0, 0.0, 0.0, 0.0)
           ON CONFLICT DO UPDATE SET
               rounds = rounds + 1, wins = wins + (?4 > 0), pushes = pushes + (?4 = 0), blackjacks = blackjacks + ?5,
               net = net + ?4, streak = iif(?4 < 0, 0, streak + (?4 > 0)),
               best_streak = max(best_streak, streak + (?4 > 0)), biggest_win = max(biggest_win, ?4)""",
        (tx.casino_id, user_id, week, net, int(is_blackjack)),
    )


def add_grade(tx: Tx, user_id: int, week: int, grade: Grade) -> None:
    """Add a round's grade to the member's totals and mistakes."""
    cost = sum(mistake.cost for mistake in grade.mistakes)
    chips = (grade.expected, grade.rounding, grade.forgone, grade.luck, cost)
    tx.db.execute(
        """UPDATE stats SET graded = graded + 1, decisions = decisions + ?, best_decisions = best_decisions + ?,
                              expected = expected + ?, rounding = rounding + ?, forgone = forgone + ?,
                              luck = luck + ?, mistakes = mistakes + ?
           WHERE casino_id = ? AND user_id = ? AND period IN (0, ?)""",
        (grade.decisions, grade.best_decisions, *chips, tx.casino_id, user_id, week),
    )
    tx.db.executemany(
        """INSERT INTO mistakes VALUES (?, ?, ?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET times = times + excluded.times, cost = cost + excluded.cost""",
        ((tx.casino_id, user_id, *mistake) for mistake in grade.mistakes),
    )


def mistakes(tx: Tx, user_id: int) -> list[Mistake]:
    """Return the member's mistakes, the costliest first."""
    rows = tx.db.execute(
        """SELECT hand, upcard, move, best, times, cost FROM mistakes WHERE casino_id = ? AND user_id = ?
           ORDER BY cost DESC""",
        (tx.casino_id, user_id),
    )
    return [
        Mistake(hand, upcard, Move(move), Move(best), times, cost) for hand, upcard, move, best, times, cost in rows
    ]


def forget_some_weeks(tx: Tx, before: int) -> bool:
    """Delete a batch of weekly totals from before this day, in every casino. Return whether there were any."""
    some = f"""SELECT casino_id, user_id, period FROM stats INDEXED BY tallies_by_profit
               WHERE casino_id IN (SELECT id FROM casinos) AND period > 0 AND period < ? LIMIT {BATCH}"""
    return tx.db.execute(f"DELETE FROM stats WHERE (casino_id, user_id, period) IN ({some})", (before,)).rowcount > 0


def erase_member(tx: Tx, user_id: int) -> None:
    for table in ("stats", "mistakes"):
        tx.db.execute(f"DELETE FROM {table} WHERE casino_id = ? AND user_id = ?", (tx.casino_id, user_id))
