"""Brings a database to this release's version, by the numbered files in migrations/."""

import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from bot.model import EVERYWHERE
from bot.store import checks
from bot.store.transaction import Tx

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))

_LEDGER_CHECKS = {
    checks.unbalanced_casinos: 1,
    checks.wrong_balances: 1,
    checks.wrong_payouts: 1,
    checks.wrong_stats: 1,
    checks.wrong_escrows: 2,
}
"""This maps each check of the books to the first version that it can read."""


class Fault(NamedTuple):
    """Describes a broken foreign key, or books that do not add up."""

    text: str
    figures: tuple[object, ...]
    """These are the check and the row that it found, which tell one fault from another in the same server."""


def latest_version() -> int:
    return len(MIGRATIONS)


def stored_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, on_statement: Callable[[int, int], object] = lambda *_: None) -> None:
    """Run the migrations that the database lacks. `on_statement` gets how many statements are done, and of how many.

    Foreign keys must be off, or dropping a table to rebuild it would delete every row that refers to it.
    """
    assert db.execute("PRAGMA foreign_keys").fetchone() == (0,)
    scripts = (script.read_text("utf-8") for script in MIGRATIONS[stored_version(db) :])
    statements = [statement for script in scripts for statement in _statements(script)]
    for done, statement in enumerate(statements):  # `executescript` would commit first.
        on_statement(done, len(statements))
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {latest_version()}")


def faults(db: sqlite3.Connection) -> Iterator[Fault]:
    """Yield what is wrong with the keys or the books. An older file needs `use_current_names` first."""
    tx, version = Tx(db, EVERYWHERE, 0), stored_version(db)
    for broken in checks.broken_keys(db):
        yield Fault(broken, ())
    # Half way through a deletion, the books need not add up.
    busy = checks.closed_casinos(tx) if version > 1 else set()
    for check, first_version in _LEDGER_CHECKS.items():
        for casino_id, *figures in check(tx) if version >= first_version else ():
            if casino_id not in busy:
                yield Fault(f"The books of {checks.describe_casino(tx, casino_id)} do not add up.", (check, *figures))


def _statements(script: str) -> Iterator[str]:
    """Yield a script's statements one by one."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement  # A closing comment does nothing, and anything unfinished is an error.
