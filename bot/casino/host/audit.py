"""Audits the file, the ledger and every round's replay, and settles the differences that an edit by hand leaves.

In a settlement a wallet keeps what it holds, since its owner has seen those chips and may have played them: the ledger
gets the entry that it lacks. The table and the escrow are brought to the stakes that they must pay out, and the house's
accounts to the sums of their entries.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.casino import staff_log
from bot.casino.context import Context
from bot.casino.economy.exports import account_name
from bot.model import HOST, AdminAction, HouseAccount, LogEntry
from bot.store import checks, ids, ledger, rounds
from bot.store.rounds import StoredRound
from bot.store.transaction import Tx
from engine import BlackjackError, Round

_DAMAGED = "The file is damaged"
_UNPLAYABLE = (BlackjackError, ValueError, TypeError)


def findings(tx: Tx, on_round: Callable[[], object] = lambda: None) -> Iterator[str]:
    """Yield each difference as a sentence, and nothing if all is well."""
    yield from (f"{_DAMAGED}: {finding}" for finding in checks.damage(tx.db))
    for casino_id, total in checks.unbalanced_casinos(tx):
        yield f"{_name(tx, casino_id)}: the accounts sum to {total:,}, not zero."
    wrong_balances = set()
    for casino_id, account, held, entered in checks.wrong_balances(tx):
        wrong_balances.add((casino_id, account))
        yield f"{_name(tx, casino_id)}: {account_name(account)} holds {held:,}, but its entries sum to {entered:,}."
    for _, round_id, user_id, net, paid in checks.wrong_payouts(tx):
        yield f"Round {ids.number(round_id)}: the net of {user_id} is {net:,}, but the ledger moved {paid:,}."
    for casino_id, user_id in checks.wrong_stats(tx):
        yield f"{_name(tx, casino_id)}: the totals of {user_id} are not those of their rounds."
    for casino_id, user_id in checks.wrong_days(tx):
        yield f"{_name(tx, casino_id)}: the daily totals of {user_id} do not add up to those of all time."
    for casino_id, account in checks.wrong_house_days(tx):
        if (casino_id, account) not in wrong_balances:  # Otherwise it is the same fault, and settling mends both.
            yield f"{_name(tx, casino_id)}: the daily totals of {account_name(account)} do not add up to its balance."
    for casino_id, user_id in checks.wrong_rescues(tx):
        yield f"{_name(tx, casino_id)}: {user_id} was rescued more than once a day."
    for casino_id, held, due in checks.wrong_escrows(tx):
        yield f"{_name(tx, casino_id)}: the escrow holds {held:,}, but its contests account for {due:,}."
    for casino_id, account, cost, paid in checks.wrong_purchases(tx):
        buyer = account_name(account)
        yield f"{_name(tx, casino_id)}: the purchases of {buyer} cost {cost:,}, but the shop got {paid:,}."
    for casino_id, user_id in checks.wrong_scores(tx):
        yield f"{_name(tx, casino_id)}: a contest's score of {user_id} is not that of their rounds."
    for casino_id, user_id in checks.wrong_drops(tx):
        yield f"{_name(tx, casino_id)}: a drop did not give {user_id} its amount exactly once."
    for casino_id, user_id, gain, lost in checks.wrong_undos(tx):
        yield f"{_name(tx, casino_id)}: an entry moved {gain:+,} for {user_id}, but its undo moved {-lost:+,}."
    try:
        yield from _replay_all(tx, on_round)
    except (ValueError, TypeError) as error:
        yield f"A stored round cannot be read, and those after it were not checked: {error}"


def count_rounds(tx: Tx) -> int:
    """Return how many rounds an audit replays, and so how often `findings` calls `on_round`."""
    return checks.count_rounds(tx)


def is_damage(finding: str) -> bool:
    """Return whether a finding is about the file itself, which only a restore mends."""
    return finding.startswith(_DAMAGED)


def _name(tx: Tx, casino_id: int) -> str:
    return checks.describe_casino(tx, casino_id).capitalize()


def _replay_all(tx: Tx, on_round: Callable[[], object]) -> Iterator[str]:
    staked: Counter[int] = Counter()
    reached: dict[int, tuple[int, int]] = {}  # Where a shoe's rounds so far left it, and where it says that it stands.
    for stored in rounds.everywhere(tx):
        on_round()
        if not stored.is_dealt:
            staked[stored.casino_id] += sum(seat.bet for seat in stored.seats)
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
            staked[stored.casino_id] += sum(seat.staked for seat in played.seats)
        stands_at = played.shoe.position if played.is_over else played.start.position
        if not (stored.shoe.is_retired and stands_at == stored.shoe.position):  # Done with, so memory stays flat.
            reached[stored.shoe.id] = stands_at, stored.shoe.position
    for shoe_id, (stands_at, position) in reached.items():
        if stands_at != position:
            yield f"Shoe {ids.number(shoe_id)} does not stand where its last round left it."
    for casino_id, held in checks.chips_on_tables(tx).items():
        if held != staked[casino_id]:
            yield f"{_name(tx, casino_id)}: the table holds {held:,}, but the open stakes are {staked[casino_id]:,}."


def _compare(stored: StoredRound, played: Round) -> Iterator[str]:
    if played.is_over != (stored.ended_at is not None):
        yield f"Round {stored.number} is stored as {'open' if played.is_over else 'over'}, but its replay is not."
    for number, (mine, seat) in enumerate(zip(stored.seats, played.seats, strict=True)):
        if mine.net != (net := seat.net if played.is_over else None):
            yield f"Round {stored.number}, seat {number}: the stored net is {mine.net}, but its replay gives {net}."


class MissingTransfer(NamedTuple):
    """Describes a move of chips that the ledger lacks. A negative amount goes the other way."""

    amount: int
    source: int
    target: int
    round_id: int | None = None


@dataclass(frozen=True, slots=True)
class Settlement:
    """Holds the changes that settle one casino. Its amounts are differences, which play leaves as they are."""

    casino_id: int
    casino_name: str
    transfers: list[MissingTransfer]
    corrections: dict[int, int]
    """This is what to add to the balances of accounts that are not wallets."""
    balances: dict[int, int | None]
    """This is what the accounts that it touches held when it was planned, or None for one that was gone."""
    last_transfer_id: int
    """This was the ledger's newest entry then."""

    def steps(self) -> Iterator[str]:
        """Yield each thing that it does, as a sentence for the host."""
        name = self.casino_name
        for amount, source, target, round_id in self.transfers:
            if source == HouseAccount.ADMIN:
                verb = "gave them" if amount > 0 else "took"
                yield f"{name}: keep the balance of {target}, and enter that the host {verb} {abs(amount):,}."
            else:
                giver, taker = map(account_name, (source, target) if amount > 0 else (target, source))
                cause = f" in round {ids.number(round_id)}" if round_id else ""
                yield f"{name}: enter the {abs(amount):,} that went from {giver} to {taker}{cause}."
        for account, chips in self.corrections.items():
            yield f"{name}: correct {account_name(account)} by {chips:+,}, to what its entries then sum to."


def plan_all(tx: Tx) -> list[Settlement]:
    """Return a settlement for each casino that needs one."""
    plans = (_plan(replace(tx, scope=casino_id)) for casino_id in checks.casino_ids(tx))
    return [plan for plan in plans if plan.transfers or plan.corrections]


def settle(ctx: Context, shown: Settlement) -> None:
    """Do what the host was shown, unless the server's differences have changed since."""
    if ctx.is_closed or not _still_holds(ctx, shown):
        raise BlackjackError(
            f"{shown.casino_name} has changed since the audit, and was not settled. Run the command again."
        )
    for amount, source, target, round_id in shown.transfers:
        entry_id = None
        if source == HouseAccount.ADMIN and ctx.casino and ctx.casino.kind.has_admin_log:
            action = AdminAction.GRANT if amount > 0 else AdminAction.TAKE
            entry_id = staff_log.log_entry(ctx, LogEntry(ctx.now, HOST, action, target, amount=abs(amount)))
        ledger.enter_missing(ctx, amount, source, target, round_id, entry_id)
    for account, chips in shown.corrections.items():
        ledger.correct(ctx, HouseAccount(account), chips)


def _still_holds(tx: Tx, shown: Settlement) -> bool:
    """Return whether only play has touched its accounts since. It reads just the new entries, so nobody waits."""
    moved: Counter[int] = Counter()
    planned = {(abs(amount), frozenset(sides), round_id) for amount, *sides, round_id in shown.transfers}
    for _, _, source, target, amount, round_id in ledger.transfers_after(tx, shown.last_transfer_id):
        if (amount, frozenset((source, target)), round_id) in planned:  # Another settlement has entered it.
            return False
        moved[source] -= amount
        moved[target] += amount
    return all(
        ledger.balance(tx, account) == (None if before is None else before + moved[account])
        for account, before in shown.balances.items()
    )


def _plan(tx: Tx) -> Settlement:
    # What each account holds beyond its entries, counting those that are planned so far.
    excess = Counter({account: held - entered for _, account, held, entered in checks.wrong_balances(tx)})
    transfers: list[MissingTransfer] = []

    def enter(missing: MissingTransfer) -> None:
        if missing.amount:
            transfers.append(missing)
            excess[missing.target] -= missing.amount
            excess[missing.source] += missing.amount

    for missing in sorted(_missing_from_rounds(tx)):
        enter(missing)
    for _, buyer, cost, paid in checks.wrong_purchases(tx):
        enter(MissingTransfer(cost - paid, buyer, HouseAccount.SHOP))
    for wallet in sorted(account for account in excess if account > 0):
        enter(MissingTransfer(excess[wallet], HouseAccount.ADMIN, wallet))
    enter(MissingTransfer(excess[HouseAccount.TABLE] + _table_shortfall(tx), HouseAccount.PLAY, HouseAccount.TABLE))
    escrow_shortfall = sum(due - held for _, held, due in checks.wrong_escrows(tx))
    enter(MissingTransfer(excess[HouseAccount.ESCROW] + escrow_shortfall, HouseAccount.PRIZES, HouseAccount.ESCROW))
    corrections: dict[int, int] = {account: -excess[account] for account in HouseAccount if excess[account]}
    touched = {*corrections, *(side for each in transfers for side in (each.source, each.target))}
    balances = {account: ledger.balance(tx, account) for account in touched}
    return Settlement(
        tx.casino_id, _name(tx, tx.casino_id), transfers, corrections, balances, ledger.last_transfer_id(tx)
    )


def _missing_from_rounds(tx: Tx) -> Iterator[MissingTransfer]:
    """Yield what the ledger lacks of each seat's stake and payout, where the round's replay bears the seat out."""
    suspects: list[tuple[int, int, int | None, int]] = [
        (round_id, user_id, net, paid) for _, round_id, user_id, net, paid in checks.wrong_payouts(tx)
    ]
    suspects += [(round_id, user_id, None, paid) for round_id, user_id, paid in checks.open_seats(tx)]
    for round_id, user_id, net, paid in suspects:
        try:
            stored = rounds.load(tx, round_id)
            if stored is None or (seat := stored.seat_of(user_id)) is None:
                continue
            if net is None:
                yield MissingTransfer(-_stakes(stored)[seat] - paid, HouseAccount.TABLE, user_id, round_id)
            elif stored.played.is_over and stored.played.seats[seat].net == net:
                yield MissingTransfer(net - paid, HouseAccount.TABLE, user_id, round_id)
        except _UNPLAYABLE:
            continue


def _table_shortfall(tx: Tx) -> int:
    """Return what the table lacks of the open stakes, or 0 if those cannot be worked out."""
    try:
        staked = sum(sum(_stakes(stored)) for stored in rounds.all_staked(tx))
    except _UNPLAYABLE:
        return 0
    return staked - (ledger.balance(tx, HouseAccount.TABLE) or 0)


def _stakes(stored: rounds.StoredRound) -> list[int]:
    if not stored.is_dealt:
        return [seat.bet for seat in stored.seats]
    if stored.played.is_over:
        raise ValueError("The round is stored as open, but its replay is over.")
    return [seat.staked for seat in stored.played.seats]
