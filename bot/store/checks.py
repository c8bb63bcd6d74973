"""Holds the queries behind an audit. They cover every casino, and return only what is wrong.

Those that a settlement needs cover one casino alone, if their transaction names one.
"""

import sqlite3
from collections.abc import Iterator

from bot.model import EVERYWHERE, HouseAccount
from bot.store.transaction import Tx


def _scope(tx: Tx) -> str:
    return "true" if tx.scope is EVERYWHERE else f"casino_id = {tx.casino_id:d}"


def _entries(tx: Tx) -> str:
    return f"""SELECT casino_id, round_id, source AS account, -amount AS chips FROM transfers WHERE {_scope(tx)}
               UNION ALL SELECT casino_id, round_id, target, amount FROM transfers WHERE {_scope(tx)}"""


def damage(db: sqlite3.Connection) -> Iterator[str]:
    """Yield what SQLite itself finds wrong with the file."""
    try:
        findings = db.execute("PRAGMA integrity_check").fetchall()
        yield from (" ".join(finding.split()) for (finding,) in findings if finding != "ok")
        yield from broken_keys(db)
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
            raise
        yield str(error)


def broken_keys(db: sqlite3.Connection) -> Iterator[str]:
    for table, _, parent, _ in db.execute("PRAGMA foreign_key_check"):
        yield f"A row of {table} names a missing row of {parent}."


def describe_casino(tx: Tx, casino_id: int) -> str:
    """Return what the host is told that a casino is, such as `server 123`."""
    match tx.db.execute("SELECT kind, parent_id FROM casinos WHERE id = ?", (casino_id,)).fetchone():
        case ("contest", parent_id):
            return f"contest {abs(casino_id)} of {describe_casino(tx, parent_id)}"
        case ("own", _):
            return "the bot's own casino"
    return f"server {casino_id}"


def closed_casinos(tx: Tx) -> set[int]:
    """Return the casinos that wait for a job, and those of their contests."""
    closed = "SELECT casino_id FROM jobs WHERE closes"
    return {each for (each,) in tx.db.execute(f"{closed} UNION SELECT id FROM casinos WHERE parent_id IN ({closed})")}


def unbalanced_casinos(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino whose accounts do not sum to zero, and their sum."""
    return tx.db.execute("SELECT casino_id, sum(balance) FROM accounts GROUP BY casino_id HAVING sum(balance) != 0")


def wrong_balances(tx: Tx) -> Iterator[tuple[int, int, int, int]]:
    """Yield a casino, an account, its balance, and what its entries sum to, wherever the two differ."""
    return tx.db.execute(
        f"""SELECT casino_id, account, sum(held), sum(chips) FROM (
                SELECT casino_id, account, 0 AS held, chips FROM ({_entries(tx)})
                UNION ALL SELECT casino_id, id, balance, 0 FROM accounts WHERE {_scope(tx)}
            ) GROUP BY casino_id, account HAVING sum(held) != sum(chips)"""
    )


def wrong_payouts(tx: Tx) -> Iterator[tuple[int, int, int, int, int]]:
    """Yield a casino, a finished round, a member, their seat's net, and what the ledger gave them instead."""
    return tx.db.execute(
        f"""SELECT casino_id, round_id, account, sum(net), sum(chips) FROM (
                SELECT casino_id, round_id, account, NULL AS net, chips FROM ({_entries(tx)})
                WHERE account > 0 AND round_id NOTNULL
                UNION ALL SELECT casino_id, round_id, user_id, net, 0 FROM seats WHERE user_id NOTNULL AND {_scope(tx)}
            ) GROUP BY round_id, account HAVING sum(net) != sum(chips)"""
    )


def open_seats(tx: Tx) -> Iterator[tuple[int, int, int]]:
    """Yield each open seat's round and member, and what the ledger has given them in it so far."""
    return tx.db.execute(
        f"""WITH staked AS (SELECT round_id, user_id FROM seats INDEXED BY one_open_hand
                            WHERE net ISNULL AND user_id NOTNULL AND {_scope(tx)})
            SELECT round_id, account, sum(chips) FROM (
                SELECT round_id, account, chips FROM ({_entries(tx)}) WHERE (round_id, account) IN staked
                UNION ALL SELECT round_id, user_id, 0 FROM staked
            ) GROUP BY round_id, account"""
    )


def wrong_stats(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino and member whose all-time totals are not those of their rounds."""
    return tx.db.execute(
        """SELECT casino_id, user_id FROM (
               SELECT casino_id, user_id, 1 AS rounds, net FROM seats WHERE user_id NOTNULL AND net NOTNULL
               UNION ALL SELECT casino_id, user_id, -rounds, -net FROM stats WHERE period = 0
           ) GROUP BY casino_id, user_id HAVING sum(rounds) != 0 OR sum(net) != 0"""
    )


def wrong_days(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino and member whose daily totals do not add up to their totals of all time."""
    return tx.db.execute(
        """SELECT casino_id, user_id FROM (
               SELECT casino_id, user_id, net, luck FROM member_days
               UNION ALL SELECT seats.casino_id, user_id, net, 0 FROM uncounted_seats JOIN seats ON seats.id = seat_id
                         WHERE user_id NOTNULL
               UNION ALL SELECT casino_id, user_id, -net, -luck FROM stats JOIN casinos ON casinos.id = casino_id
                         WHERE period = 0 AND kind != 'contest'
           ) GROUP BY casino_id, user_id
           HAVING sum(net) != 0 OR abs(sum(luck)) > 0.5 + 1e-6 * total(abs(luck))  -- Sums of floats drift."""
    )


def wrong_house_days(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino and house account whose daily totals do not add up to its balance."""
    return tx.db.execute(
        """SELECT casino_id, account FROM (
               SELECT casino_id, account, chips FROM house_days
               UNION ALL SELECT casino_id, accounts.id, -balance FROM accounts JOIN casinos ON casinos.id = casino_id
                         WHERE accounts.id < 0 AND accounts.id != -8 AND kind != 'contest'
           ) GROUP BY casino_id, account HAVING sum(chips) != 0"""
    )


def wrong_rescues(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino and member with three rescues within 22 hours. Two can lie on either side of a midnight."""
    return tx.db.execute(
        """SELECT DISTINCT casino_id, target FROM (
               SELECT casino_id, target, at, lag(at) OVER theirs AS second, lag(at, 2) OVER theirs AS first
               FROM transfers WHERE source = -11 AND target > 0
               WINDOW theirs AS (PARTITION BY casino_id, target ORDER BY id)
           ) WHERE second BETWEEN first AND at AND at - first < 22 * 3600"""
    )


def wrong_escrows(tx: Tx) -> Iterator[tuple[int, int, int]]:
    """Yield a casino, what its escrow holds, and what its unfinished contests have taken in and not yet paid."""
    return tx.db.execute(
        f"""WITH owed AS (
               SELECT casino_id, prize + stake * entrants
                      - (SELECT ifnull(sum(from_house + from_stakes), 0) FROM entries
                         WHERE contest_id = contests.id AND NOT is_owed) AS chips
               FROM contests WHERE state != 'over' AND {_scope(tx)})
           SELECT casino_id, balance,
                  (SELECT ifnull(sum(chips), 0) FROM owed WHERE casino_id = accounts.casino_id) AS due
           FROM accounts WHERE id = -8 AND balance != due AND {_scope(tx)}"""
    )


def wrong_purchases(tx: Tx) -> Iterator[tuple[int, int, int, int]]:
    """Yield a casino, an account, what its purchases that stand have cost, and what the shop has had from it."""
    shop, deleted = int(HouseAccount.SHOP), int(HouseAccount.DELETED)
    return tx.db.execute(
        f"""SELECT casino_id, account, sum(cost), sum(paid) FROM (
                SELECT casino_id, ifnull(user_id, {deleted}) AS account, price AS cost, 0 AS paid FROM purchases
                WHERE state IN ('waiting', 'paid') AND {_scope(tx)}
                UNION ALL
                SELECT casino_id, iif(target = {shop}, source, target), 0, iif(target = {shop}, amount, -amount)
                FROM transfers WHERE {shop} IN (source, target) AND {_scope(tx)}
            ) GROUP BY casino_id, account HAVING sum(cost) != sum(paid)"""
    )


def wrong_scores(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino and member whose score in one of its contests is not that of their rounds there."""
    return tx.db.execute(
        """SELECT entries.casino_id, entries.user_id FROM entries JOIN contests ON contests.id = contest_id
           LEFT JOIN stats ON (stats.casino_id, stats.user_id, period) = (own_casino_id, entries.user_id, 0)
           WHERE entries.user_id NOTNULL
           AND (played != ifnull(rounds, 0) OR score != stack + ifnull(net, 0) - min_bet * (hands - played))"""
    )


def wrong_drops(tx: Tx) -> Iterator[tuple[int, int]]:
    """Yield each casino and member whom a drop gave anything but its amount, once."""
    return tx.db.execute(
        """SELECT log.casino_id, target FROM log JOIN transfers ON entry_id = log.id
           WHERE action = 'drop' AND target > 0
           GROUP BY log.id, target HAVING sum(transfers.amount) != log.amount"""
    )


def wrong_undos(tx: Tx) -> Iterator[tuple[int, int, int, int]]:
    """Yield a casino, a member, what an entry gave them, and what its undo took: too much, or the wrong way."""
    return tx.db.execute(
        """SELECT undo.casino_id, max(source, target) AS wallet,
                  sum(iif(target > 0, 1, -1) * transfers.amount * (entry_id = undoes)) AS gain,
                  sum(iif(target > 0, -1, 1) * transfers.amount * (entry_id = undo.id)) AS lost
           FROM log AS undo JOIN transfers ON entry_id IN (undo.id, undoes) WHERE undoes NOTNULL AND wallet > 0
           GROUP BY undo.id, wallet HAVING lost NOT BETWEEN min(0, gain) AND max(0, gain)"""
    )


def chips_on_tables(tx: Tx) -> dict[int, int]:
    """Return the chips that are staked on open hands, by casino."""
    return dict(tx.db.execute("SELECT casino_id, balance FROM accounts WHERE id = 0"))


def casino_ids(tx: Tx) -> list[int]:
    return [casino_id for (casino_id,) in tx.db.execute("SELECT id FROM casinos")]


def count_rounds(tx: Tx) -> int:
    return int(tx.db.execute("SELECT count(*) FROM rounds").fetchone()[0])
