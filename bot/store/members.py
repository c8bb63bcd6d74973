"""This module stores what is known of a member in one casino, apart from chips and rounds."""

from dataclasses import dataclass, fields
from operator import attrgetter

from bot.model import OWN_CASINO_ID, Look, Looks
from bot.store.transaction import BATCH, Tx


@dataclass(slots=True)
class Member:
    """A member is one row of `members`, with a field for each column. Times are Unix seconds."""

    id: int
    name: str = ""
    last_bet: int | None = None
    last_round_id: int | None = None
    shoe_id: int | None = None
    next_shoe_id: int | None = None
    may_retire_at: int = 0
    may_change_table_at: int = 0
    daily_at: int = 0
    daily_due: int = 0
    daily_streak: int = 0
    rescue_at: int = 0  # They last took a rescue, or gave or spent chips, at this time.
    rescue_due: int = 0
    is_broke_by_choice: bool = False  # A gift, a purchase or a deletion left them unable to bet.
    day_ends: int = 0
    rounds_today: int = 0
    gifts_today: int = 0
    break_until: int = 0
    break_seconds: int = 0
    break_everywhere_until: int = 0  # This and `used_at` are set in the bot's own casino only.
    used_at: int = 0
    last_offer_id: int = 0
    achievements: int = 0
    untold_achievements: int = 0
    best_in_a_row: int = 0
    felt: str = Look.GREEN
    card_back: str = Look.BLUE
    joined_at: int = 0  # When they joined the server. It is stored only once the bot has given them a role.
    last_deletion_at: int = 0
    is_barred: bool = False
    barred_until: int = 0  # A bar with no end has 0.
    is_hidden: bool = False
    has_left: bool = False
    stats_deleted_week: int = 0
    tombstone_since: int | None = None

    @property
    def is_off_boards(self) -> bool:
        return self.is_barred or self.is_hidden or self.has_left

    @property
    def looks(self) -> Looks:
        return Looks(Look(self.felt), Look(self.card_back))

    def has_rejoined(self, joined_at: int) -> bool:
        """Say whether a member who joined the server at this time has left it since the bot gave them a role."""
        return 0 < self.joined_at < joined_at


_COLUMNS = [field.name for field in fields(Member)]
_LOAD = f"SELECT {', '.join(_COLUMNS)} FROM members WHERE casino_id = ? AND id = ?"
_SAVE = f"REPLACE INTO members (casino_id, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"
# The lesser of the two ends, since a break that a wrong clock made too long is cut in `break_until`.
_BREAK_EVERYWHERE = f"""SELECT min(break_until, break_everywhere_until), break_seconds FROM members
                        WHERE casino_id = {OWN_CASINO_ID} AND id = ?2 AND break_everywhere_until > ?3
                        AND NOT EXISTS (SELECT 1 FROM casinos WHERE id = ?1 AND kind = 'contest')"""
_values = attrgetter(*_COLUMNS)


def on_boards(casino: str, user: str, unless: str = "false") -> str:
    """Return the SQL condition that a member is on the boards, given the expressions for the two ids.

    A rank asks it of thousands of rows, so it looks in a small index of those who may be off, not among all members.
    """
    return f"""NOT EXISTS (SELECT 1 FROM members INDEXED BY members_off_boards
                           WHERE members.casino_id = {casino} AND members.id = {user}
                           AND (is_barred OR is_hidden OR has_left OR stats_deleted_week)
                           AND (is_barred OR is_hidden OR has_left OR {unless}))"""


def load(tx: Tx, user_id: int) -> Member:
    """Return the member, or a blank one, which is not stored, if they were never seen.

    A break that holds everywhere comes as a break of this casino, so that no check of a break can overlook it.
    """
    row = tx.db.execute(_LOAD, (tx.casino_id, user_id)).fetchone()
    member = Member(*row) if row else Member(user_id)
    everywhere = tx.db.execute(_BREAK_EVERYWHERE, (tx.casino_id, user_id, tx.now)).fetchone()
    if everywhere and everywhere[0] > member.break_until:
        member.break_until, member.break_seconds = everywhere
    return member


def unused_since(tx: Tx, before: int) -> int | None:
    """Return the id of one member who last acted before this time, if there is any."""
    query = "SELECT id FROM members WHERE casino_id = ? AND used_at > 0 AND used_at < ? LIMIT 1"
    row = tx.db.execute(query, (tx.casino_id, before)).fetchone()
    return row[0] if row else None


def exists(tx: Tx, user_id: int) -> bool:
    return bool(
        tx.db.execute("SELECT 1 FROM members WHERE casino_id = ? AND id = ?", (tx.casino_id, user_id)).fetchone()
    )


def restricted(tx: Tx, limit: int = -1, offset: int = 0) -> list[Member]:
    """Return the members who are barred or hidden, by name."""
    query = f"""SELECT {", ".join(_COLUMNS)} FROM members INDEXED BY members_off_boards
                WHERE casino_id = ? AND (is_barred OR is_hidden OR has_left OR stats_deleted_week)
                AND (is_barred OR is_hidden) ORDER BY name COLLATE NOCASE, id LIMIT ? OFFSET ?"""
    return [Member(*row) for row in tx.db.execute(query, (tx.casino_id, limit, offset))]


def mark_present(tx: Tx, user_id: int) -> None:
    tx.db.execute("UPDATE members SET has_left = 0 WHERE casino_id = ? AND id = ?", (tx.casino_id, user_id))


class MemberCache:
    """The cache loads each member once in a transaction, and saves what was changed in them at its end."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._members: dict[int, Member] = {}
        self._as_stored: dict[int, object] = {}
        self._others: dict[int, MemberCache] = {}

    def of(self, tx: Tx) -> "MemberCache":
        """Return the cache of a contest's casino, which is saved with this one."""
        return self._others.setdefault(tx.casino_id, MemberCache(tx))

    def get(self, user_id: int) -> Member:
        if user_id not in self._members:
            member = self._members[user_id] = load(self._tx, user_id)
            self._as_stored[user_id] = _values(member)
        return self._members[user_id]

    def keep_name(self, user_id: int, name: str) -> None:
        """Store the name of one who may never have played, for the log to show. A name that was deleted stays so."""
        member = self.get(user_id)
        if name and member.tombstone_since is None:
            member.name = name

    def replace(self, member: Member) -> None:
        self._members[member.id] = member

    def save_changes(self) -> None:
        for user_id, member in self._members.items():
            if (values := _values(member)) != self._as_stored.get(user_id):
                self._tx.db.execute(_SAVE, (self._tx.casino_id, *values))
        for other in self._others.values():
            other.save_changes()


def delete(tx: Tx, user_id: int) -> None:
    tx.db.execute("DELETE FROM members WHERE casino_id = ? AND id = ?", (tx.casino_id, user_id))


def forget_some_erased(tx: Tx, before: int) -> bool:
    """Delete a batch of what was kept after deletions, in any casino, and return whether there was any.

    A row stays while a break, a bar or a hiding needs it.
    """
    some = f"""SELECT casino_id, id FROM members
               WHERE tombstone_since <= ? AND break_until <= ? AND NOT (is_barred OR is_hidden) LIMIT {BATCH}"""
    return tx.db.execute(f"DELETE FROM members WHERE (casino_id, id) IN ({some})", (before, tx.now)).rowcount > 0


def bring_back_from_future(tx: Tx, leeway: int) -> None:
    """Move to the present each break and deletion, in any casino, that a wrong clock dated in the future."""
    times = {"now": tx.now, "latest": tx.now + leeway}
    tx.db.execute(
        """UPDATE members SET break_until = :now + break_seconds
           WHERE break_until > 0 AND break_until > :latest AND break_until - break_seconds > :latest""",
        times,
    )
    tx.db.execute("UPDATE members SET tombstone_since = :now WHERE tombstone_since > :latest", times)
