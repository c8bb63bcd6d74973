"""Lists a server's balances and ledger, for the host to take away."""

from collections.abc import Iterator
from datetime import UTC, datetime

from bot.model import HouseAccount
from bot.store import casinos, ids, ledger
from bot.store.transaction import Tx
from engine import BlackjackError

Export = tuple[tuple[str, ...], Iterator[tuple[str | int | None, ...]]]
"""An export is column names and rows. Members' ids are text, since a JSON reader may round numbers so large."""


def export_balances(tx: Tx) -> Export:
    """Return each member's chips: those in the wallet, and those on a table or in a contest's escrow."""
    _check_known(tx)
    staked = ledger.staked_by_member(tx)
    return ("user_id", "chips", "staked"), (
        (str(user_id), chips, staked[user_id]) for user_id, chips in ledger.wallets(tx)
    )


def export_ledger(tx: Tx) -> Export:
    _check_known(tx)
    return ("id", "at", "from", "to", "chips", "round"), (
        (number, timestamp(at), account_name(source), account_name(target), chips, round_id and ids.number(round_id))
        for number, at, source, target, chips, round_id in ledger.transfers(tx)
    )


def account_name(account: int) -> str:
    """Return a member's id, `table`, `escrow`, or the name of one of the house's accounts."""
    if account > 0:
        return str(account)
    name = HouseAccount(account).name.lower()
    return name if account in (HouseAccount.TABLE, HouseAccount.ESCROW) else f"house:{name}"


def timestamp(moment: int) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _check_known(tx: Tx) -> None:
    if casinos.load(tx) is None:
        known = ", ".join(map(str, casinos.of_servers(tx, 5))) or "none"
        raise BlackjackError(f"The database has no server {tx.casino_id}. Check the id; it has: {known}.")
