"""This module stores the roles that are on sale, and every purchase."""

from typing import Any

from bot.model import Look, Purchase, PurchaseState, RoleOnSale
from bot.store.transaction import Tx

_ROLES = "SELECT role_id, price, seconds, disabled_reason FROM roles_on_sale WHERE casino_id = ?"
_PURCHASES = "SELECT id, user_id, ifnull(look, role_id), price, seconds, at, state FROM purchases WHERE casino_id = ?"


def roles(tx: Tx) -> list[RoleOnSale]:
    """Return the roles that admins have put on sale, cheapest first, including those that are disabled."""
    return list(map(RoleOnSale._make, tx.db.execute(f"{_ROLES} ORDER BY price, role_id", (tx.casino_id,))))


def role(tx: Tx, role_id: int) -> RoleOnSale | None:
    row = tx.db.execute(f"{_ROLES} AND role_id = ?", (tx.casino_id, role_id)).fetchone()
    return RoleOnSale(*row) if row else None


def save_role(tx: Tx, on_sale: RoleOnSale) -> None:
    tx.db.execute("REPLACE INTO roles_on_sale VALUES (?, ?, ?, ?, ?)", (tx.casino_id, *on_sale))


def delete_role(tx: Tx, role_id: int) -> None:
    tx.db.execute("DELETE FROM roles_on_sale WHERE casino_id = ? AND role_id = ?", (tx.casino_id, role_id))


def add_purchase(tx: Tx, user_id: int, item: Look | int, price: int, seconds: int, state: PurchaseState) -> Purchase:
    look, role_id = (item, None) if isinstance(item, Look) else (None, item)
    added = tx.db.execute(
        "INSERT INTO purchases VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (tx.casino_id, user_id, look, role_id, price, seconds, tx.now, state),
    )
    assert added.lastrowid
    return Purchase(added.lastrowid, user_id, item, price, seconds, tx.now, state)


def purchase(tx: Tx, purchase_id: int) -> Purchase | None:
    """Return a purchase, unless its member has deleted their data."""
    return next(iter(_purchases(tx, "id = ? AND user_id NOTNULL", purchase_id)), None)


def purchases_of(tx: Tx, user_id: int) -> list[Purchase]:
    """Return a member's purchases, oldest first."""
    return _purchases(tx, "user_id = ?", user_id)


def undelivered(tx: Tx) -> list[Purchase]:
    """Return the purchases whose role Discord has not given yet."""
    return _purchases(tx, "state = 'waiting' AND user_id NOTNULL")


def set_state(tx: Tx, purchase_id: int, state: PurchaseState) -> None:
    tx.db.execute("UPDATE purchases SET state = ? WHERE id = ?", (state, purchase_id))


def erase_member(tx: Tx, user_id: int) -> None:
    """Take the member and what they bought off their purchases. The prices stay, so that the books can be audited."""
    tx.db.execute(
        "UPDATE purchases SET user_id = NULL, look = NULL, role_id = NULL WHERE casino_id = ? AND user_id = ?",
        (tx.casino_id, user_id),
    )


def _purchases(tx: Tx, condition: str, *values: int) -> list[Purchase]:
    rows = tx.db.execute(f"{_PURCHASES} AND {condition} ORDER BY id", (tx.casino_id, *values))
    return list(map(_purchase, rows))


def _purchase(row: Any) -> Purchase:
    purchase_id, user_id, item, price, seconds, at, state = row
    item = Look(item) if isinstance(item, str) else item
    return Purchase(purchase_id, user_id, item, price, seconds, at, PurchaseState(state))
