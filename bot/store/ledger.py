"""This module moves chips between accounts, and reports where they went.

No other module writes balances. Chips only move, so a casino's accounts always sum to zero. What the house
gains or pays goes into its daily totals too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from bot.model import Flow, HouseAccount
from bot.store import daily_totals
from bot.store.transaction import BATCH, Tx


class Transfer(NamedTuple):
    id: int
    at: int
    source: int
    target: int
    amount: int
    round_id: int | None


class WalletChange(NamedTuple):
    """A wallet change is what an entry of the admins' log did to one wallet, and what has become of that."""

    id: int
    """This is the id of the transfer that made the change."""
    wallet: int
    """This is the member's id, or a house account once their data is deleted."""
    gain: int
    balance: int | None
    is_set_since: bool
    """If true, an admin or an import has since set the balance, and that was not undone."""
    undone: int
    """Undoing the entry added this many chips to the wallet."""


_TRANSFERS = "SELECT id, at, source, target, amount, round_id FROM transfers WHERE casino_id = :casino"
_RECORD = """INSERT INTO transfers (casino_id, at, source, target, amount, round_id, entry_id)
             VALUES (?, ?, ?, ?, ?, ?, ?)"""


def open_account(tx: Tx, account: int) -> None:
    tx.db.execute("INSERT INTO accounts (casino_id, id) VALUES (?, ?)", (tx.casino_id, account))


def balance(tx: Tx, account: int) -> int | None:
    """Return an account's balance, or None for a member with no wallet."""
    row = tx.db.execute(
        "SELECT balance FROM accounts WHERE casino_id = ? AND id = ?", (tx.casino_id, account)
    ).fetchone()
    return row[0] if row else None


def transfer(
    tx: Tx, amount: int, source: int, target: int, round_id: int | None = None, entry_id: int | None = None
) -> None:
    """Move chips. A negative amount moves them the other way, and zero leaves no entry."""
    if amount < 0:
        amount, source, target = -amount, target, source
    if amount:
        sides = tx.db.execute(
            "UPDATE accounts SET balance = balance + iif(id = ?4, ?2, -?2) WHERE casino_id = ?1 AND id IN (?3, ?4)",
            (tx.casino_id, amount, int(source), int(target)),
        )
        if sides.rowcount != 2:
            raise LookupError(f"A transfer needs two open accounts, not {source} and {target}.")
        tx.db.execute(_RECORD, (tx.casino_id, tx.now, int(source), int(target), amount, round_id, entry_id))
        _count_today(tx, source, -amount)
        _count_today(tx, target, amount)


def _count_today(tx: Tx, account: int, gain: int) -> None:
    if account in daily_totals.COUNTED_ACCOUNTS:
        daily_totals.add_to_house(tx, account, tx.today, gain)


def _count_hand_edit(tx: Tx, account: int) -> None:
    """Bring the daily totals of a house account to its balance. Nobody knows the edit's day, so it counts as today."""
    if account in daily_totals.COUNTED_ACCOUNTS:
        _count_today(tx, account, (balance(tx, account) or 0) - daily_totals.house_total(tx, account))


def enter_missing(tx: Tx, amount: int, source: int, target: int, round_id: int | None, entry_id: int | None) -> None:
    """Record a transfer whose chips have moved already. An account that is gone opens again, empty."""
    if amount < 0:
        amount, source, target = -amount, target, source
    tx.db.execute(
        "INSERT OR IGNORE INTO accounts (casino_id, id) VALUES (?1, ?2), (?1, ?3)",
        (tx.casino_id, int(source), int(target)),
    )
    tx.db.execute(_RECORD, (tx.casino_id, tx.now, int(source), int(target), amount, round_id, entry_id))
    _count_hand_edit(tx, source)
    _count_hand_edit(tx, target)


def correct(tx: Tx, book: HouseAccount, chips: int) -> None:
    """Add to a house account's balance with no transfer, to bring it back to what its transfers sum to."""
    tx.db.execute("INSERT OR IGNORE INTO accounts (casino_id, id) VALUES (?, ?)", (tx.casino_id, int(book)))
    tx.db.execute(
        "UPDATE accounts SET balance = balance + ? WHERE casino_id = ? AND id = ?", (chips, tx.casino_id, int(book))
    )
    _count_hand_edit(tx, book)


def set_wallets(tx: Tx, balances: Sequence[tuple[int, int]], book: HouseAccount, entry_id: int | None = None) -> None:
    """Bring wallets to these balances, opening those that are new. `book` gives or takes the differences."""
    rows = ", ".join(f"(?{place}, ?{place + 1})" for place in range(5, 5 + 2 * len(balances), 2))
    changes = f"""WITH wanted (id, chips) AS (VALUES {rows}), changes AS (
                      SELECT wanted.id, chips, chips - ifnull(balance, 0) AS gain
                      FROM wanted LEFT JOIN accounts ON (casino_id, accounts.id) = (?1, wanted.id))"""
    before = balance(tx, book) or 0
    for statement in (
        """INSERT INTO transfers (casino_id, at, source, target, amount, entry_id)
           SELECT ?1, ?2, iif(gain > 0, ?3, id), iif(gain > 0, id, ?3), abs(gain), ?4 FROM changes WHERE gain""",
        "UPDATE accounts SET balance = balance - (SELECT sum(gain) FROM changes) WHERE casino_id = ?1 AND id = ?3",
        """INSERT INTO accounts SELECT ?1, id, chips FROM wanted WHERE true
           ON CONFLICT DO UPDATE SET balance = excluded.balance WHERE balance != excluded.balance""",
    ):
        tx.db.execute(
            f"{changes} {statement}", (tx.casino_id, tx.now, int(book), entry_id, *chain.from_iterable(balances))
        )
    _count_today(tx, book, (balance(tx, book) or 0) - before)


def close_if_unused(tx: Tx, user_id: int) -> None:
    """Delete a wallet if it is empty and its owner has never used the casino."""
    tx.db.execute(
        """DELETE FROM accounts WHERE casino_id = ?1 AND id = ?2 AND balance = 0
           AND NOT EXISTS (SELECT 1 FROM members WHERE casino_id = ?1 AND id = ?2 AND day_ends)""",
        (tx.casino_id, user_id),
    )


def erase_some(tx: Tx, user_id: int) -> bool:
    """Move some of a wallet's transfers to the account of deleted members, and return whether there were any.

    Once none is left, the wallet's chips go there too, and the wallet is deleted.
    """
    chips = balance(tx, user_id) or 0
    names = {
        "casino": tx.casino_id,
        "user": user_id,
        "book": int(HouseAccount.DELETED),
        "chips": chips,
    }
    for side in ("source", "target"):
        some = f"SELECT id FROM transfers WHERE casino_id = :casino AND {side} = :user AND {side} > 0 LIMIT {BATCH}"
        if tx.db.execute(f"UPDATE transfers SET {side} = :book WHERE id IN ({some})", names).rowcount:
            return True
    tx.db.execute("UPDATE accounts SET balance = balance + :chips WHERE casino_id = :casino AND id = :book", names)
    tx.db.execute("DELETE FROM accounts WHERE casino_id = :casino AND id = :user", names)
    _count_today(tx, HouseAccount.DELETED, chips)
    return False


def books(tx: Tx) -> dict[HouseAccount, int]:
    """Return the balance of each of the house's accounts."""
    rows = tx.db.execute("SELECT id, balance FROM accounts WHERE casino_id = ? AND id <= 0", (tx.casino_id,))
    return dict.fromkeys(HouseAccount, 0) | {HouseAccount(book): chips for book, chips in rows}


def wallets(tx: Tx, after: int = 0, limit: int = -1) -> Iterator[tuple[int, int]]:
    """Yield each member's id and balance, in the order of the ids."""
    query = "SELECT id, balance FROM accounts WHERE casino_id = ? AND id > ? ORDER BY id LIMIT ?"
    return tx.db.execute(query, (tx.casino_id, after, limit))


def count_wallets(tx: Tx) -> int:
    counted = tx.db.execute("SELECT count(*) FROM accounts WHERE casino_id = ? AND id > 0", (tx.casino_id,))
    return int(counted.fetchone()[0])


def transfers(tx: Tx, user_id: int | None = None) -> Iterator[Transfer]:
    """Yield a casino's transfers or one member's, oldest first."""
    mine = f"{_TRANSFERS} AND source = :user AND source > 0 UNION {_TRANSFERS} AND target = :user AND target > 0"
    query = f"{mine if user_id else _TRANSFERS} ORDER BY id"
    return map(Transfer._make, tx.db.execute(query, {"casino": tx.casino_id, "user": user_id}))


def last_transfer_id(tx: Tx) -> int:
    """Return the id of the newest entry on any server, or 0."""
    return int(tx.db.execute("SELECT ifnull(max(id), 0) FROM transfers").fetchone()[0])


def transfers_after(tx: Tx, transfer_id: int) -> Iterator[Transfer]:
    query = f"{_TRANSFERS} AND id > :after"
    return map(Transfer._make, tx.db.execute(query, {"casino": tx.casino_id, "after": transfer_id}))


def transfers_up_to(tx: Tx, transfer_id: int) -> list[Transfer]:
    """Return a batch of the casino's transfers, going back from this id."""
    query = f"{_TRANSFERS} AND id <= :newest ORDER BY id DESC LIMIT {BATCH}"
    return list(map(Transfer._make, tx.db.execute(query, {"casino": tx.casino_id, "newest": transfer_id})))


def has_moved(tx: Tx, entry_id: int, user_id: int) -> bool:
    """Say whether an entry of the admins' log has changed this wallet."""
    query = "SELECT 1 FROM transfers WHERE casino_id = ? AND max(source, target) = ? AND entry_id = ?"
    return bool(tx.db.execute(query, (tx.casino_id, user_id, entry_id)).fetchone())


def effects(tx: Tx, entry_id: int, book: HouseAccount, after: int = 0, limit: int = -1) -> Iterator[WalletChange]:
    """Yield the changes to wallets that an entry of the admins' log made from `book`, oldest first."""
    same_wallet = "later.casino_id = :casino AND max(later.source, later.target) = wallet AND wallet > 0"
    rows = tx.db.execute(
        f"""SELECT id, wallet, gain,
                (SELECT balance FROM accounts WHERE casino_id = :casino AND id = wallet AND wallet > 0),
                EXISTS (SELECT 1 FROM transfers AS later INDEXED BY entries_of_wallet JOIN log ON log.id = entry_id
                        WHERE {same_wallet} AND entry_id > :entry AND later.id > made.id AND action IN ('set', 'import')
                        AND NOT EXISTS (SELECT 1 FROM log AS undo WHERE undo.undoes = log.id)),
                ifnull((SELECT iif(source = :book, amount, -amount) FROM transfers AS later INDEXED BY entries_of_wallet
                        WHERE {same_wallet} AND entry_id = (SELECT id FROM log WHERE undoes = :entry)), 0)
            FROM (SELECT id, max(source, target) AS wallet, iif(source = :book, amount, -amount) AS gain
                  FROM transfers WHERE entry_id = :entry AND id > :after) AS made
            ORDER BY id LIMIT :limit""",
        {"casino": tx.casino_id, "entry": entry_id, "book": int(book), "after": after, "limit": limit},
    )
    return map(WalletChange._make, rows)


_FLOWS = """SELECT source, target, sum(amount) AS gifts, 0 AS duels FROM transfers INDEXED BY gifts
            WHERE casino_id = :casino AND source > 0 AND target > 0 GROUP BY source, target
            UNION ALL
            SELECT loser.user_id, winner.user_id, 0, winner.from_stakes - stake FROM contests
            CROSS JOIN entries AS winner ON winner.contest_id = contests.id AND winner.from_stakes > stake
            CROSS JOIN entries AS loser ON loser.contest_id = contests.id AND loser.id != winner.id
            WHERE contests.casino_id = :casino AND kind = 'duel' AND loser.user_id NOTNULL AND winner.user_id NOTNULL"""


def largest_flows(tx: Tx, limit: int, source: int | None = None, target: int | None = None) -> list[Flow]:
    """Return the largest flows of chips between members, by gifts and duels. It is slow, so use a snapshot."""
    rows = tx.db.execute(
        f"""SELECT source, target, sum(gifts), sum(duels) FROM ({_FLOWS})
            WHERE source = ifnull(:source, source) AND target = ifnull(:target, target)
            GROUP BY source, target ORDER BY sum(gifts + duels) DESC, source, target LIMIT :limit""",
        {"casino": tx.casino_id, "source": source, "target": target, "limit": limit},
    )
    return list(map(Flow._make, rows))


def net_by_account(tx: Tx, user_id: int) -> dict[int, int]:
    """Return what a wallet has had from each other account, less what it has paid there."""
    rows = tx.db.execute(
        """SELECT account, sum(chips) FROM (
               SELECT source AS account, amount AS chips FROM transfers INDEXED BY transfers_to_wallet
               WHERE casino_id = ?1 AND target = ?2 AND target > 0
               UNION ALL SELECT target, -amount FROM transfers INDEXED BY transfers_from_wallet
               WHERE casino_id = ?1 AND source = ?2 AND source > 0
           ) GROUP BY account""",
        (tx.casino_id, user_id),
    )
    return dict(rows)


def has_chips_in_escrow(tx: Tx, user_id: int) -> bool:
    """Return whether a member has a stake in an undecided contest, or is still owed chips by a decided one."""
    query = """SELECT 1 FROM entries CROSS JOIN contests ON contests.id = contest_id
               WHERE entries.casino_id = ? AND user_id = ? AND state IN ('running', 'ending', 'paying')
               AND iif(state = 'paying', is_owed * (from_house + from_stakes), stake)"""
    return bool(tx.db.execute(query, (tx.casino_id, user_id)).fetchone())


def staked_by_member(tx: Tx) -> Counter[int]:
    """Return what each member has on a table or in a contest's escrow.

    A contest counts its stake until it is decided, and from then on what it still owes the member.
    """
    rows = tx.db.execute(
        """WITH open AS (SELECT user_id, round_id FROM seats WHERE casino_id = :casino AND net ISNULL)
           SELECT user_id, sum(chips) FROM (
               SELECT user_id, amount AS chips FROM open CROSS JOIN transfers USING (round_id)
               WHERE casino_id = :casino AND source = user_id AND source > 0
               UNION ALL SELECT user_id, -amount FROM open CROSS JOIN transfers USING (round_id)
               WHERE casino_id = :casino AND target = user_id AND target > 0
               UNION ALL SELECT user_id, iif(state = 'paying', is_owed * (from_house + from_stakes), stake)
               FROM contests JOIN entries ON contest_id = contests.id
               WHERE contests.casino_id = :casino AND state IN ('running', 'ending', 'paying') AND user_id NOTNULL
           ) GROUP BY user_id""",
        {"casino": tx.casino_id},
    )
    return Counter(dict(rows))
