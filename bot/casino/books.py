"""Balances moving in from another bot, and the books moving out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.casino.house import Visit
from bot.casino.refusals import Refusal
from bot.store import guilds, ledger, log
from bot.store.database import Tx
from bot.store.ledger import Book

Export = tuple[tuple[str, ...], Iterator[tuple[str | int | None, ...]]]
"""Column names and rows. Members' ids are text, since a JSON reader may round a number of their size."""


@dataclass(frozen=True, slots=True)
class Import:
    opened: int
    changed: int
    unchanged: int
    gain: int
    """By how much the chips in circulation rise."""
    had_wallets: bool


def preview_import(tx: Tx, balances: Mapping[int, int]) -> Import:
    held = [(chips, balances[user_id]) for user_id, chips in ledger.wallets(tx) if user_id in balances]
    unchanged = sum(old == new for old, new in held)
    gain = sum(balances.values()) - sum(old for old, _ in held)
    return Import(len(balances) - len(held), len(held) - unchanged, unchanged, gain, ledger.count_wallets(tx) > 0)


def import_balances(visit: Visit, balances: Mapping[int, int]) -> Import:
    """Set wallets, so that a second run changes nothing. Other members, and stakes on the table, are left alone."""
    outcome = preview_import(visit, balances)
    if outcome.opened or outcome.changed:
        ledger.set_wallets(visit, balances.items(), Book.IMPORT)
        log.add(visit, log.HOST, f"imported {len(balances):,} balances")
    return outcome


def export_balances(tx: Tx) -> Export:
    _check_known(tx)
    return ("user_id", "chips"), ((str(user_id), chips) for user_id, chips in ledger.wallets(tx))


def export_ledger(tx: Tx) -> Export:
    _check_known(tx)
    return ("id", "at", "from", "to", "chips", "round"), (
        (number, timestamp(at), account_name(source), account_name(target), chips, round_id)
        for number, at, source, target, chips, round_id in ledger.transfers(tx)
    )


def account_name(account: int) -> str:
    """A member's id, `table`, or one of the house's books."""
    if account > 0:
        return str(account)
    return "table" if account == Book.TABLE else f"house:{Book(account).name.lower()}"


def timestamp(moment: int) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _check_known(tx: Tx) -> None:
    if guilds.settings(tx) is None:
        known = ", ".join(map(str, list(guilds.removals(tx))[:5])) or "none"
        raise Refusal(f"The database has no server {tx.guild_id}. Check the id; it has: {known}.")
