"""Checking the file, the ledger, and every round against its replay."""

from collections import Counter
from collections.abc import Callable, Iterator

from bot.casino.economy.exports import account_name
from bot.store import checks, ids, rounds
from bot.store.checks import count_rounds
from bot.store.rounds import StoredRound
from bot.store.transaction import Tx
from engine import BlackjackError, Round

__all__ = ["count_rounds"]

_DAMAGED = "The file is damaged"


def findings(tx: Tx, on_round: Callable[[], object] = lambda: None) -> Iterator[str]:
    """Each difference, as a sentence. Nothing if all is well."""
    yield from (f"{_DAMAGED}: {finding}" for finding in checks.damage(tx.db))
    for guild_id, total in checks.unbalanced_guilds(tx):
        yield f"Server {guild_id}: the accounts sum to {total:,}, not zero."
    for guild_id, account, held, entered in checks.wrong_balances(tx):
        yield f"Server {guild_id}: {account_name(account)} holds {held:,}, but its entries sum to {entered:,}."
    for _, round_id, user_id, net, paid in checks.wrong_payouts(tx):
        yield f"Round {ids.number(round_id)}: the net of {user_id} is {net:,}, but the ledger moved {paid:,}."
    for guild_id, user_id in checks.wrong_tallies(tx):
        yield f"Server {guild_id}: the totals of {user_id} are not those of their rounds."
    for guild_id, held, due in checks.wrong_escrows(tx):
        yield f"Server {guild_id}: the escrow holds {held:,}, but its contests account for {due:,}."
    for guild_id, user_id in checks.wrong_scores(tx):
        yield f"Server {guild_id}: a contest's score of {user_id} is not that of their rounds."
    for guild_id, user_id in checks.wrong_drops(tx):
        yield f"Server {guild_id}: a drop did not give {user_id} its amount exactly once."
    for guild_id, user_id, gain, lost in checks.wrong_undos(tx):
        yield f"Server {guild_id}: an entry moved {gain:+,} for {user_id}, but its undo moved {-lost:+,}."
    try:
        yield from _replay_all(tx, on_round)
    except (ValueError, TypeError) as error:
        yield f"A stored round cannot be read, and those after it were not checked: {error}"


def is_damage(finding: str) -> bool:
    """Return whether a finding is about the file itself, which only a restore mends."""
    return finding.startswith(_DAMAGED)


def _replay_all(tx: Tx, on_round: Callable[[], object]) -> Iterator[str]:
    staked: Counter[int] = Counter()
    reached: dict[int, tuple[int, int]] = {}  # Where a shoe's rounds so far left it, and where it says that it stands.
    for stored in rounds.everywhere(tx):
        on_round()
        if not stored.is_dealt:
            staked[stored.guild_id] += sum(seat.bet for seat in stored.seats)
            continue
        try:
            played = stored.played
        except BlackjackError as error:
            yield f"Round {stored.number} does not replay: {error}"
            continue
        if stored.position != reached.pop(stored.shoe.id, (0, 0))[0]:
            yield f"Round {stored.number} does not start where the one before it left the shoe."
        yield from _compare(stored, played)
        if not played.is_over:
            staked[stored.guild_id] += sum(seat.staked for seat in played.seats)
        stands_at = played.shoe.position if played.is_over else played.start.position
        if not (stored.shoe.is_retired and stands_at == stored.shoe.position):  # Done with, so memory stays flat.
            reached[stored.shoe.id] = stands_at, stored.shoe.position
    for shoe_id, (stands_at, position) in reached.items():
        if stands_at != position:
            yield f"Shoe {ids.number(shoe_id)} does not stand where its last round left it."
    for guild_id, held in checks.chips_on_tables(tx).items():
        if held != staked[guild_id]:
            yield f"Server {guild_id}: the table holds {held:,}, but the open stakes are {staked[guild_id]:,}."


def _compare(stored: StoredRound, played: Round) -> Iterator[str]:
    if played.is_over != (stored.ended_at is not None):
        yield f"Round {stored.number} is stored as {'open' if played.is_over else 'over'}, but its replay is not."
    for number, (mine, seat) in enumerate(zip(stored.seats, played.seats, strict=True)):
        if mine.net != (net := seat.net if played.is_over else None):
            yield f"Round {stored.number}, seat {number}: the stored net is {mine.net}, but its replay gives {net}."
