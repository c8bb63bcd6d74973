"""Where chips went, added up. These read many rows, so they belong in a snapshot."""

from typing import NamedTuple

from bot.store.transaction import Tx


class Flow(NamedTuple):
    """All that went from one member to another."""

    source: int
    target: int
    gifts: int
    duels: int

    @property
    def chips(self) -> int:
        return self.gifts + self.duels


_FLOWS = """SELECT source, target, sum(amount) AS gifts, 0 AS duels FROM transfers INDEXED BY gifts
            WHERE guild_id = :guild AND source > 0 AND target > 0 GROUP BY source, target
            UNION ALL
            SELECT loser.user_id, winner.user_id, 0, winner.from_stakes - stake FROM contests
            CROSS JOIN entries AS winner ON winner.contest_id = contests.id AND winner.from_stakes > stake
            CROSS JOIN entries AS loser ON loser.contest_id = contests.id AND loser.id != winner.id
            WHERE contests.guild_id = :guild AND kind = 'duel' AND loser.user_id NOTNULL AND winner.user_id NOTNULL"""


def largest(tx: Tx, limit: int, source: int | None = None, target: int | None = None) -> list[Flow]:
    rows = tx.db.execute(
        f"""SELECT source, target, sum(gifts), sum(duels) FROM ({_FLOWS})
            WHERE source = ifnull(:source, source) AND target = ifnull(:target, target)
            GROUP BY source, target ORDER BY sum(gifts + duels) DESC, source, target LIMIT :limit""",
        {"guild": tx.guild_id, "source": source, "target": target, "limit": limit},
    )
    return list(map(Flow._make, rows))


def net_by_account(tx: Tx, user_id: int) -> dict[int, int]:
    """What a wallet has had from each other account, less what it has paid there."""
    rows = tx.db.execute(
        """SELECT account, sum(chips) FROM (
               SELECT source AS account, amount AS chips FROM transfers INDEXED BY transfers_to_wallet
               WHERE guild_id = ?1 AND target = ?2 AND target > 0
               UNION ALL SELECT target, -amount FROM transfers INDEXED BY transfers_from_wallet
               WHERE guild_id = ?1 AND source = ?2 AND source > 0
           ) GROUP BY account""",
        (tx.guild_id, user_id),
    )
    return dict(rows)
