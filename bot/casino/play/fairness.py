"""This module makes shuffles checkable, with a commitment before a shoe is dealt and a receipt once it is retired.

It also limits how often a member can leave a shoe early, which would pay a card counter.
"""

from dataclasses import dataclass

from bot.casino import clock, days
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import wallets
from bot.casino.refusals import Refusal
from bot.store import ids, rounds, shoes
from bot.store.members import Member
from bot.store.rounds import StoredRound
from bot.store.shoes import StoredShoe
from bot.text.formats import when
from bot.text.messages import _
from engine.receipt import write_receipt

LONGEST_SEED = 64


@dataclass(frozen=True, slots=True)
class ShoeCommitment:
    """A commitment holds all that may be told of a shoe that is not retired."""

    shoe_id: int
    commitment: str
    player_seed: str
    cards_left: int


@dataclass(frozen=True, slots=True)
class Receipt:
    """A receipt is the JSON from which anybody can deal a retired shoe again."""

    shoe_number: int
    text: str


@dataclass(frozen=True, slots=True)
class Fairness:
    """This holds a member's current and next shoes, and the receipt of the last retired shoe that they played."""

    current: ShoeCommitment | None
    upcoming: ShoeCommitment
    receipt: Receipt | None


def show(ctx: Context, who: Request) -> Fairness:
    """Return the member's shoes, committing to their next one if that has not been done yet."""
    member, _chips = wallets.enter(ctx, who.user_id, who.name)
    current, upcoming = _current(ctx, member), _upcoming(ctx, member)
    retired = shoes.last_retired(ctx, member.id)
    return Fairness(
        _commitment(current) if current else None, _commitment(upcoming), _receipt(ctx, retired) if retired else None
    )


def set_seed(ctx: Context, who: Request, shoe_id: int, text: str) -> Fairness:
    """Set the member's own seed for their next shoe.

    `shoe_id` names the shoe whose commitment they saw, so that a seed never comes before its commitment.
    """
    member = ctx.members.get(who.user_id)
    upcoming = _upcoming(ctx, member)
    if upcoming.id != shoe_id:
        raise Refusal(_("That shoe is no longer your next one. Use /fair again to see the new commitment."))
    shoes.prepare(ctx, upcoming, read_seed(text), ctx.settings.rules)
    return show(ctx, who)


def retire(ctx: Context, who: Request, shoe_id: int) -> Fairness:
    """End the member's current shoe early, so that they can check it. This is allowed once an hour."""
    member = ctx.members.get(who.user_id)
    current = _current(ctx, member)
    if current is None or current.id != shoe_id:
        raise Refusal(_("That shoe is retired already. Use /fair again to see your current one."))
    if rounds.open_round(ctx, member.id):
        raise Refusal(_("A shoe retires only between rounds. Finish your hand first."))
    if clock.is_pending(ctx.now, member.may_retire_at):
        raise Refusal(_("You can retire a shoe early once an hour. Try again {when}.", when=when(member.may_retire_at)))
    shoes.retire(ctx, current)
    member.may_retire_at = ctx.now + days.HOUR
    return show(ctx, who)


@only_reads
def receipt(ctx: Context, who: Request, shoe_id: int) -> Receipt:
    """Return a retired shoe's receipt, or refuse."""
    if found := _receipt(ctx, shoe_id):
        return found
    raise Refusal(_("That shuffle cannot be checked: its cards are still in play, or its data was deleted. See /fair."))


def read_seed(text: str) -> str:
    """Return a typed seed with single spaces, or refuse one that is empty, long or unprintable."""
    seed = " ".join(text.split())
    if not (0 < len(seed) <= LONGEST_SEED and seed.isprintable()):
        raise Refusal(
            _("A seed is 1 to {most} printable characters. Type any that nobody could guess.", most=LONGEST_SEED)
        )
    return seed


def shoe_to_deal(ctx: Context, who: Request, member: Member) -> StoredShoe:
    """Return the member's current shoe, or else begin their next one."""
    if current := _current(ctx, member):
        return current
    shoe = _upcoming(ctx, member)
    shoes.prepare(ctx, shoe, shoe.player_seed or str(who.id), ctx.settings.rules)
    member.shoe_id, member.next_shoe_id = shoe.id, None
    return shoe


def seed_shared_shoe(ctx: Context, shoe: StoredShoe, message_id: int | None, seed_parts: list[str]) -> None:
    """Set the player seed of a table's or a duel's shoe, unless it has been dealt from.

    Each part came after the commitment: Discord gives a message its id once it has the text.
    """
    if shoe.position == 0:
        parts = [str(message_id or ""), *seed_parts]
        shoes.prepare(ctx, shoe, " ".join(filter(None, parts)), shoe.rules)


def is_outdated(ctx: Context, shoe: StoredShoe) -> bool:
    """Return whether a shoe must deal no further round, although it has not reached its cut."""
    return shoe.is_restored or shoe.rules != ctx.settings.rules


def ration_table_shoe(ctx: Context, first: StoredRound, before: StoredRound | None) -> None:
    """Retire a table's shoe after its `first` round, if one of its players left another shoe within the hour.

    `before` is the table's round before that, if it had one. A bad shoe can be left in many ways, and all lead to a
    fresh one. So one that does not follow a finished shoe goes on only once an hour for each of its players.
    """
    if first.shoe.is_retired or (before and (before.shoe.is_at_cut or is_outdated(ctx, before.shoe))):
        return
    players = [ctx.members.get(seat.user_id) for seat in first.seats if seat.user_id]
    if any(clock.is_pending(ctx.now, player.may_change_table_at) for player in players):
        shoes.retire(ctx, first.shoe)
        return
    for player in players:
        player.may_change_table_at = ctx.now + days.HOUR


def _current(ctx: Context, member: Member) -> StoredShoe | None:
    shoe = shoes.load(ctx, member.shoe_id)
    if shoe and not shoe.is_retired and is_outdated(ctx, shoe) and not rounds.open_round(ctx, member.id):
        shoes.retire(ctx, shoe)
    return shoe if shoe and not shoe.is_retired else None


def _upcoming(ctx: Context, member: Member) -> StoredShoe:
    shoe = shoes.load(ctx, member.next_shoe_id)
    if shoe is None or shoe.is_restored:
        shoes.delete(ctx, member.next_shoe_id)
        shoe = shoes.create(ctx, ctx.new_seed(), ctx.settings.rules)
        member.next_shoe_id = shoe.id
    return shoe


def _commitment(shoe: StoredShoe) -> ShoeCommitment:
    return ShoeCommitment(shoe.id, shoe.commitment, shoe.player_seed, shoe.cards_left)


def _receipt(ctx: Context, shoe_id: int) -> Receipt | None:
    shoe, seeds = shoes.load(ctx, shoe_id), shoes.reveal(ctx, shoe_id)
    if shoe is None or seeds is None:
        return None
    played = (stored.played for stored in rounds.of_shoe(ctx, shoe_id))
    return Receipt(ids.number(shoe_id), write_receipt(shoe.rules, seeds, played))
