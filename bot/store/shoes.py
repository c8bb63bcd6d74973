"""This module stores shoes. A server seed is stored here alone, and leaves as text only through `reveal`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.store.transaction import BATCH, Tx
from engine import Rules, Shoe, commitment
from engine.rules import read_stored
from engine.shuffle import Seeds

COLUMNS = "shoes.id, server_seed, player_seed, rules, shoes.position, is_retired, is_restored"


@dataclass(slots=True)
class StoredShoe:
    """A stored shoe is its seeds, its rules and how far it is dealt. `prepare` can change it until the first deal."""

    id: int
    _server_seed: str = field(repr=False)
    player_seed: str
    rules: Rules
    position: int = 0
    is_retired: bool = False
    is_restored: bool = False

    @property
    def commitment(self) -> str:
        return commitment(self._server_seed)

    @property
    def cards_left(self) -> int:
        return max(0, 52 * self.rules.decks - self.position)

    @property
    def is_at_cut(self) -> bool:
        return self.rules.needs_new_shoe(self.cards_left)

    def at(self, position: int) -> Shoe:
        """Return the shuffled cards, with `position` of them dealt."""
        return Shoe.seeded(self.rules.decks, self._server_seed, self.player_seed, position)


def from_row(row: Sequence[Any]) -> StoredShoe:
    """Build a shoe from the values of `COLUMNS`."""
    shoe_id, server_seed, player_seed, rules, position, is_retired, is_restored = row
    return StoredShoe(
        shoe_id, server_seed, player_seed, read_stored(rules), position, bool(is_retired), bool(is_restored)
    )


def create(tx: Tx, server_seed: str, rules: Rules) -> StoredShoe:
    added = tx.db.execute(
        "INSERT INTO shoes VALUES (NULL, ?, ?, '', ?, 0, 0, 0)", (tx.casino_id, server_seed, rules.full_text)
    )
    assert added.lastrowid
    return StoredShoe(added.lastrowid, server_seed, "", rules)


def load(tx: Tx, shoe_id: int | None) -> StoredShoe | None:
    row = tx.db.execute(
        f"SELECT {COLUMNS} FROM shoes WHERE id = ? AND casino_id = ?", (shoe_id, tx.casino_id)
    ).fetchone()
    return from_row(row) if row else None


def prepare(tx: Tx, shoe: StoredShoe, player_seed: str, rules: Rules) -> None:
    """Set the player seed and the rules that an undealt shoe will be shuffled from."""
    assert shoe.position == 0
    shoe.player_seed, shoe.rules = player_seed, rules
    tx.db.execute("UPDATE shoes SET player_seed = ?, rules = ? WHERE id = ?", (player_seed, rules.full_text, shoe.id))


def advance(tx: Tx, shoe: StoredShoe, position: int) -> None:
    """Record where a round left the shoe, and retire it at its cut."""
    shoe.position = position
    shoe.is_retired = shoe.is_at_cut
    tx.db.execute("UPDATE shoes SET position = ?, is_retired = ? WHERE id = ?", (position, shoe.is_retired, shoe.id))


def retire(tx: Tx, shoe: StoredShoe) -> None:
    shoe.is_retired = True
    tx.db.execute("UPDATE shoes SET is_retired = 1 WHERE id = ?", (shoe.id,))


def retire_some(tx: Tx) -> bool:
    """Retire a batch of the casino's shoes, and return whether there were any."""
    some = f"SELECT id FROM shoes WHERE casino_id = ? AND NOT is_retired LIMIT {BATCH}"
    return tx.db.execute(f"UPDATE shoes SET is_retired = 1 WHERE id IN ({some})", (tx.casino_id,)).rowcount > 0


def reveal(tx: Tx, shoe_id: int) -> Seeds | None:
    """Return the seeds of a retired shoe that has no open round, or None for any other shoe."""
    row = tx.db.execute(
        """SELECT server_seed, player_seed FROM shoes WHERE id = ? AND casino_id = ? AND is_retired
           AND NOT EXISTS (SELECT 1 FROM rounds WHERE shoe_id = shoes.id AND ended_at IS NULL)""",
        (shoe_id, tx.casino_id),
    ).fetchone()
    return Seeds(*row) if row else None


def last_retired(tx: Tx, user_id: int) -> int | None:
    """Return the id of the retired shoe that the member played last, if any."""
    row = tx.db.execute(
        """SELECT shoes.id FROM seats JOIN rounds ON rounds.id = round_id JOIN shoes ON shoes.id = shoe_id
           WHERE seats.casino_id = ? AND user_id = ? AND is_retired ORDER BY seats.id DESC LIMIT 1""",
        (tx.casino_id, user_id),
    ).fetchone()
    return row[0] if row else None


def delete(tx: Tx, shoe_id: int | None) -> None:
    tx.db.execute("DELETE FROM shoes WHERE id = ?", (shoe_id,))
