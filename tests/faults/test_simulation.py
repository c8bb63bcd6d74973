"""A short run of the simulation, and the proof that its checks can fail."""

import sqlite3
from collections import Counter
from contextlib import suppress
from functools import wraps

import pytest

from bot.casino.contests import escrow
from bot.casino.context import Context, Request
from bot.casino.economy import limits
from bot.casino.play import dealing, fairness, hands
from bot.model import HouseAccount
from bot.store import claims, database, ledger, rounds, shoes, shop
from bot.text.input_locale import input_locale_of
from engine import Move, Seat
from tests.faults.simulation import simulate

OTHERS_THAT_MOVE_CHIPS = """
    hands.bet hands.take_offer tables.open_table tables.join tables.leave wallets.claim_daily wallets.give
    wallets.claim_rescue
    chips.adjust chips.adjust_or_ask chips.confirm drops.confirm imports.confirm seasons.start privacy.delete
    shop.buy shop.refund
    duels.rematch duels.decline duels.bet duels.play tournaments.start tournaments.call_off""".split()  # noqa: SIM905
BUGS = {}


def bug(owner, name, caught_by):
    """It stands in for one function, and gets the real one and its arguments."""
    return lambda broken: BUGS.setdefault(broken.__name__, (owner, name, broken, caught_by))


@bug(Seat, "cost", "open stakes|CHECK")
def a_free_double(real, seat, move):
    return 0 if move is Move.DOUBLE else real(seat, move)


@bug(dealing, "refund", "open stakes")
def a_kept_stake(real, ctx, stored, seat):
    rounds.remove_seat(ctx, stored, seat)


@bug(ledger, "transfer", "open stakes")
def a_win_half_paid(real, tx, amount, source, *rest, **named):
    real(tx, amount // 2 if source == HouseAccount.TABLE else amount, source, *rest, **named)


@bug(rounds, "close_seat", "shown is not stored")
def a_wrong_stored_net(real, tx, seat, net):
    real(tx, seat, net + seat.bet)


@bug(shoes, "advance", "position|left the shoe")
def a_shoe_that_rewinds(real, tx, shoe, position):
    real(tx, shoe, position - 1)


@bug(ledger, "transfer", "minted")
def a_one_sided_transfer(real, tx, amount, source, *rest, **named):
    real(tx, amount, source, *rest, **named)
    tx.db.execute("UPDATE accounts SET balance = 0 WHERE id = ? AND id < 0", (int(source),))


@bug(ledger, "transfer", "its entries")
def an_unwritten_entry(real, tx, *transfer, **named):
    real(tx, *transfer, **named)
    tx.db.execute("DELETE FROM transfers WHERE id = last_insert_rowid() AND amount = 7")


@bug(claims, "take", "interaction acted twice")
def no_claim(real, db, interaction_id):
    return True


@bug(database, "_commit", "not stored|changed|twice")
def a_hidden_failure(real, db, batch):
    with suppress(sqlite3.IntegrityError):
        real(db, batch)


@bug(hands, "decision", "button acted twice")
def a_turn_unchecked(real, ctx, who, turn):
    return real(ctx, who, None)


@bug(hands, "take_offer", "button acted twice")
def an_offer_unchecked(real, ctx, who, offer, amount):
    return hands.bet(ctx, who, 5)


@bug(limits, "check_may_play", "during a break")
def a_break_ignored(real, ctx, member):
    limits.check_not_barred(member)


@bug(Context, "check_open", "half of a job")
def a_server_left_open(real, ctx):
    pass


@bug(escrow, "take_stake", "escrow")
def a_stake_not_taken(real, ctx, contest, user_id):
    contest.entrants += 1


@bug(shop, "set_state", "The shop")
def a_refund_unrecorded(real, tx, purchase_id, state):
    pass


@bug(ledger, "has_moved", "taken twice")
def a_drop_unchecked(real, tx, entry_id, user_id):
    return False


@bug(fairness, "is_outdated", "restored shoe")
def a_restored_shoe_played_on(real, ctx, shoe):
    return shoe.rules != ctx.settings.rules


@bug(Request, "input_locale", "guessed at")
def everybody_read_as_german(real, who, settings):
    return input_locale_of("de")


@bug(ledger, "correct", "minted|open stakes|escrow")
def a_book_left_unsettled(real, tx, book, chips):
    pass


async def test_nothing_is_lost_or_minted(tmp_path):
    """Runs one seed after another until all that matters has happened, so that no new command calls for a new seed."""
    common = ("failed commits", "repeats", "stale buttons", "lost replies", "deadlines", "slices", "duels ended")
    common += ("tables.deal_now", "hands.play", "duels.accept", "tournaments.enter", "drops.take", "undo.start")
    common += ("settlements",)
    rare = ("restores", "deletions carried over", "charlies", "split aces hit", "German thousands")
    missing = Counter(dict.fromkeys(common, 6) | dict.fromkeys((*rare, *OTHERS_THAT_MOVE_CHIPS), 1))
    for seed in range(1, 6):
        if missing:
            missing -= await simulate(tmp_path / f"{seed}.db", seed, 4000)
    assert not missing


async def test_a_seed_repeats_its_run(tmp_path):
    assert await simulate(tmp_path / "one.db", 3, 500) == await simulate(tmp_path / "two.db", 3, 500)


@pytest.mark.parametrize(("owner", "name", "broken", "symptom"), BUGS.values(), ids=list(BUGS))
async def test_a_bug_is_caught_and_its_seed_named(tmp_path, monkeypatch, owner, name, broken, symptom):
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, wraps(real)(lambda *arguments, **named: broken(real, *arguments, **named)))
    commands = 800 if symptom == "its entries" else 4000  # That shows only at the end.
    with pytest.raises(AssertionError, match=f"Seed 1 fails .*({symptom})"):
        # A settlement would mend what another bug did to the books.
        await simulate(tmp_path / "blackjack.db", 1, commands, hand_edits=name == "correct")
