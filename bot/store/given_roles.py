"""This module stores the roles that the bot gives: who is due each, why, and until when.

Discord lists a role's members only with a privileged intent, and never says who gave it, so the bot keeps its own list.
"""

from dataclasses import astuple, dataclass

from bot.model import RoleHolder
from bot.store.transaction import Tx

_SELECT = "SELECT user_id, role_id, is_champion, paid_until, is_given FROM given_roles WHERE casino_id = ?"


@dataclass(slots=True)
class GivenRole:
    """A given role is one that a member is due, or that the bot has yet to take back."""

    user_id: int
    role_id: int
    is_champion: bool = False
    paid_until: int = 0
    is_given: bool = False
    """If true, the bot has asked Discord to give it. If false, a member who has the role got it elsewhere."""

    @property
    def holder(self) -> RoleHolder:
        return RoleHolder(self.user_id, self.role_id)

    def is_due(self, now: int) -> bool:
        return self.is_champion or now < self.paid_until


def load(tx: Tx, holder: RoleHolder) -> GivenRole:
    """Return what is stored of a member's role, or a blank that is not stored."""
    return next(iter(_select(tx, "user_id = ? AND role_id = ?", *holder)), GivenRole(*holder))


def champions(tx: Tx) -> list[GivenRole]:
    return _select(tx, "is_champion")


def of_member(tx: Tx, user_id: int) -> list[GivenRole]:
    return _select(tx, "user_id = ?", user_id)


def ended(tx: Tx) -> list[GivenRole]:
    """Return the roles that their members are no longer due."""
    return _select(tx, "NOT is_champion AND paid_until <= ?", tx.now)


def save(tx: Tx, given: GivenRole) -> None:
    tx.db.execute("REPLACE INTO given_roles VALUES (?, ?, ?, ?, ?, ?)", (tx.casino_id, *astuple(given)))


def delete(tx: Tx, holder: RoleHolder) -> None:
    tx.db.execute(
        "DELETE FROM given_roles WHERE casino_id = ? AND user_id = ? AND role_id = ?", (tx.casino_id, *holder)
    )


def _select(tx: Tx, condition: str, *values: int) -> list[GivenRole]:
    return [GivenRole(*row) for row in tx.db.execute(f"{_SELECT} AND {condition}", (tx.casino_id, *values))]
