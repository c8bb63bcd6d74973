"""Play half a year on a server of 200 members through the real casino, and print the chips in circulation.

Run it as `python -m benchmarks.economy "" "rules=vegas daily_bonus=50"`, to compare the defaults with those settings.

The habits are assumptions, since no real server was measured. docs/measurements.md has the figures.
"""

import argparse
import asyncio
import itertools
import random
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from bot.casino import days
from bot.casino.admin import chips
from bot.casino.context import Context, Request
from bot.casino.economy import shop, wallets
from bot.casino.play import hands
from bot.casino.play.views import SoloHand
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.store import casinos, ledger
from engine import Move
from engine.solver import basic_chart

SERVER, START, DAYS = 10**17, 1_767_268_800, 182  # The start is noon on 1 January 2026.


class Habit(NamedTuple):
    members: int
    visits: float
    """A member comes on this share of the days, and takes the bonus and any rescue."""
    rounds: int
    bet: float
    """A bet is this share of the wallet, within the limits."""
    knows_chart: bool = False
    """If false, the member only hits below 17, or below 12 against a 2 to 6."""


HABITS = {
    "regulars": Habit(10, 0.7, 12, 0.05, knows_chart=True),
    "gamblers": Habit(20, 0.4, 6, 0.3),
    "casuals": Habit(50, 0.2, 8, 0.1),
    "collectors": Habit(10, 0.8, 0, 0),
    "passers-by": Habit(110, 0.02, 5, 0.1),
}


def choose_move(hand: SoloHand, habit: Habit) -> Move:
    view = hand.round_view.view
    seat = view.seats[0]
    cards, legal = seat.hands[seat.active or 0], view.legal_moves[0]
    if habit.knows_chart or Move.DECLINE in legal:
        affordable = [move for move in legal if seat.cost(move) <= hand.chips]
        return basic_chart(view.rules).move(cards, view.upcard.value, affordable)
    stays_on = 12 if 2 <= view.upcard.value <= 6 else 17
    return Move.HIT if cards.total < stays_on and Move.HIT in legal else Move.STAY


def go_shopping(ctx: Context, who: Request) -> None:
    """Buy the cheapest look that the member lacks, if it costs at most a quarter of their chips."""
    on_sale = shop.browse(ctx, who)
    look = min(on_sale.prices, key=on_sale.prices.__getitem__, default=None)
    if look and 4 * on_sale.prices[look] <= on_sale.chips:
        confirmation_id = shop.quote(ctx, who, look).confirmation_id
        assert confirmation_id
        shop.buy(ctx, who, confirmation_id)


def visit(ctx: Context, who: Request, habit: Habit) -> None:
    """Take the bonus, and play the habit's rounds or until the chips and the rescue are gone."""
    wallets.enter(ctx, who.user_id, who.name)
    if ctx.settings.daily_bonus:
        wallets.claim_daily(ctx, who)
    for _ in range(habit.rounds):
        can = wallets.bet_range(ctx, who)
        if can.rescue:
            can = wallets.claim_rescue(ctx, who).bet_range
        if can.most < can.least:
            return
        hand = hands.bet(ctx, who, str(min(max(round(habit.bet * can.chips), can.least), can.most)))
        while not hand.round_view.view.is_over:
            moved = hands.play(ctx, who, choose_move(hand, habit))
            assert isinstance(moved, SoloHand)
            hand = moved


def open_server(ctx: Context, members: list[Request]) -> None:
    casinos.add(ctx)
    for who in members:
        wallets.enter(ctx, who.user_id, who.name)


def play_day(ctx: Context, visitors: list[tuple[Request, Habit]], shops: bool) -> int:
    for who, habit in visitors:
        visit(ctx, who, habit)
        if shops:
            go_shopping(ctx, who)
    return chips.in_circulation(ctx)


async def simulate(path: Path, changes: str, seed: int, shops: bool) -> None:
    chance, seeds, now = random.Random(seed), (f"{seed}:{number}" for number in itertools.count()), START
    habits = [habit for habit in HABITS.values() for _ in range(habit.members)]
    members = [Request(0, SERVER, number, "Member", guild_id=SERVER) for number in range(1, len(habits) + 1)]
    chosen = Settings()
    for name, _, value in (change.partition("=") for change in changes.split()):
        chosen = chosen.changed(name, value)
    async with CasinoRunner(path, chosen, lambda: now, seeds.__next__) as casino:
        await casino.run(open_server, SERVER, members)
        held = [await casino.run(chips.in_circulation, SERVER)]
        for _ in range(DAYS):
            visitors = [
                (who, habit) for who, habit in zip(members, habits, strict=True) if chance.random() < habit.visits
            ]
            held.append(await casino.run(play_day, SERVER, visitors, shops))
            now += days.DAY
        books = await casino.run(ledger.books, SERVER)
        balances = await casino.run(lambda ctx: [balance for _, balance in ledger.wallets(ctx)], SERVER)
    months = " ".join(f"{total / held[0]:.2f}" for total in held[DAYS % 30 + 30 :: 30])
    flows = ", ".join(f"{account.name.lower()} {-total:+,}" for account, total in books.items() if total)
    print(f"{changes or 'the defaults'}, seed {seed}\n  chips by month, as a multiple of the start: {months}")
    print(f"  {flows}\n  median wallet {statistics.median(balances):,.0f}, richest {max(balances):,}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("settings", nargs="*", help="settings that differ from the defaults, one server to an argument")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-shop", action="store_true", help="nobody buys anything")
    asked = parser.parse_args()
    for changes in asked.settings or [""]:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(simulate(Path(folder) / "casino.db", changes, asked.seed, not asked.no_shop))


if __name__ == "__main__":
    main()
