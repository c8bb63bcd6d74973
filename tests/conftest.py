import gc
import itertools
import logging
import random
import sqlite3
from contextlib import closing, contextmanager
from functools import cache
from unittest import mock

import pytest

from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.store import migrate
from engine import Shoe
from engine.cards import parse_cards
from tests.harness import Clock, Floor, assert_sound


def pytest_collection_finish():
    """Collect garbage as seldom as the bot does. By default, it walks every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@cache
def schema_after(migrations):
    """Return the statements that make what these migrations leave in a new database."""
    with closing(sqlite3.connect(":memory:")) as db:
        migrate.migrate(db)
        statements = [line for line in db.iterdump() if line not in ("BEGIN TRANSACTION;", "COMMIT;")]
    return [
        *statements,
        "UPDATE identity SET database_id = hex(randomblob(16)), stamp = hex(randomblob(16))",
        f"PRAGMA user_version = {len(migrations)}",
    ]


@pytest.fixture(autouse=True, scope="session")
def quick_new_databases():
    """Make each new database from the migrations' result, since running them takes a fifth of a second.

    Upgrades, and the databases of child processes, still go through the migrations themselves.
    """

    def create(db):
        if migrate.stored_version(db):  # An older file is read through an upgraded copy.
            migrate.migrate(db)
            return
        for statement in schema_after(tuple(migrate.MIGRATIONS)):
            db.execute(statement)

    with mock.patch("bot.store.file.migrate", create):
        yield


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def stack(monkeypatch):
    """`stack("TS 9H")` moves these cards to the top of every shoe. They go to player, dealer, player, dealer."""

    def put_on_top(text):
        def order(decks, seeds):
            top, rest = parse_cards(text), list(Shoe.ordered(decks).cards)
            for card in top:
                rest.remove(card)
            random.Random(0).shuffle(rest)
            return (*top, *rest)

        monkeypatch.setattr("engine.shoe._shuffled_decks", order)

    return put_on_top


@pytest.fixture
async def casino(tmp_path, clock, monkeypatch):
    """On a real file, which must pass its audit after the test, while any stacked cards are still in place."""
    seeds = (f"secret-seed-{number:04}" for number in itertools.count())
    async with CasinoRunner(tmp_path / "blackjack.db", Settings(), clock, seeds.__next__) as opened:
        yield opened
    assert_sound(opened.path)


@pytest.fixture
def floor(casino):
    return Floor(casino)


@pytest.fixture
def errors():
    """Errors that were logged. A test that expects one takes it from the list."""
    found = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: found.append(logging.Formatter().format(record))
    logging.getLogger().addHandler(handler)
    yield found
    logging.getLogger().removeHandler(handler)
    assert not found


@pytest.fixture
def locked(casino):
    """`with locked():` holds the database's write lock, as another process might."""

    @contextmanager
    def holding():
        with closing(sqlite3.connect(casino.path, isolation_level=None, timeout=10)) as db:
            db.execute("BEGIN IMMEDIATE")
            yield

    return holding
