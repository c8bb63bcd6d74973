"""What is known of a member on one server, apart from chips and rounds."""

from dataclasses import dataclass, fields
from operator import attrgetter

from bot.store.database import Tx


@dataclass(slots=True)
class Member:
    id: int
    name: str = ""
    last_bet: int | None = None
    last_round_id: int | None = None
    shoe_id: int | None = None
    next_shoe_id: int | None = None
    may_retire_at: int = 0
    daily_at: int = 0
    daily_due: int = 0
    daily_streak: int = 0
    day_ends: int = 0
    rounds_today: int = 0
    gifts_today: int = 0
    break_until: int = 0
    is_barred: bool = False
    erased_at: int | None = None


_COLUMNS = [field.name for field in fields(Member)]
_LOAD = f"SELECT {', '.join(_COLUMNS)} FROM members WHERE guild_id = ? AND id = ?"
_SAVE = f"REPLACE INTO members (guild_id, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"
_values = attrgetter(*_COLUMNS)


def load(tx: Tx, user_id: int) -> Member:
    """A blank one, not stored, for a member never seen."""
    row = tx.db.execute(_LOAD, (tx.guild_id, user_id)).fetchone()
    return Member(*row) if row else Member(user_id)


def save(tx: Tx, member: Member) -> None:
    tx.db.execute(_SAVE, (tx.guild_id, *_values(member)))


def forget_erased(tx: Tx, before: int) -> None:
    """On every server, drop what was kept after a deletion, unless a break or a bar still needs it."""
    tx.db.execute("DELETE FROM members WHERE erased_at <= ? AND break_until <= ? AND NOT is_barred", (before, tx.now))
