"""Bringing a database to this release's version, by the numbered files in migrations/."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from bot.store import checks
from bot.store.transaction import EVERYWHERE, Tx

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))

_BOOKS = (
    checks.unbalanced_guilds,
    checks.wrong_balances,
    checks.wrong_payouts,
    checks.wrong_tallies,
    checks.wrong_escrows,
)


def latest_version() -> int:
    return len(MIGRATIONS)


def stored_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Foreign keys must be off, or dropping a table to rebuild it would delete every row that refers to it."""
    assert db.execute("PRAGMA foreign_keys").fetchone() == (0,)
    for script in MIGRATIONS[stored_version(db) :]:
        for statement in _statements(script.read_text("utf-8")):  # `executescript` would commit first.
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {latest_version()}")


def first_fault(db: sqlite3.Connection) -> str | None:
    """What is wrong with the keys or the books, if anything is."""
    tx = Tx(db, EVERYWHERE, 0)
    if broken := next(checks.broken_keys(db), None):
        return broken
    busy = checks.closed_guilds(tx)  # Half way through a deletion, the books need not add up.
    for check in _BOOKS:
        for guild_id, *_ in check(tx):
            if guild_id not in busy:
                return f"The books of server {guild_id} do not add up."
    return None


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement  # A closing comment does nothing, and anything unfinished is an error.
