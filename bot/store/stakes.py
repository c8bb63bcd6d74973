"""Finds the chips that have left members' wallets and are neither won nor lost yet."""

from collections import Counter

from bot.store.transaction import Tx


def by_member(tx: Tx) -> Counter[int]:
    """Return what each member has on a table or in a contest's escrow.

    A contest counts its stake until it is decided, and from then on what it still owes the member.
    """
    rows = tx.db.execute(
        """WITH open AS (SELECT user_id, round_id FROM seats WHERE guild_id = :guild AND net ISNULL)
           SELECT user_id, sum(chips) FROM (
               SELECT user_id, amount AS chips FROM open CROSS JOIN transfers USING (round_id)
               WHERE guild_id = :guild AND source = user_id AND source > 0
               UNION ALL SELECT user_id, -amount FROM open CROSS JOIN transfers USING (round_id)
               WHERE guild_id = :guild AND target = user_id AND target > 0
               UNION ALL SELECT user_id, iif(state = 'paying', is_owed * (from_house + from_stakes), stake)
               FROM contests JOIN entries ON contest_id = contests.id
               WHERE contests.guild_id = :guild AND state IN ('running', 'ending', 'paying') AND user_id NOTNULL
           ) GROUP BY user_id""",
        {"guild": tx.guild_id},
    )
    return Counter(dict(rows))
