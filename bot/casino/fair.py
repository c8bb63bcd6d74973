"""A member's own shoes: commitments before play, and receipts after it."""

from dataclasses import dataclass

from bot.casino import clock, days, wallets
from bot.casino.house import Request, Visit, only_reads
from bot.casino.refusals import NotYet, Refusal
from bot.store import ids, members, rounds, shoes
from bot.store.members import Member
from bot.store.shoes import StoredShoe
from engine import replay
from engine.receipt import write_receipt

LONGEST_SEED = 64


@dataclass(frozen=True, slots=True)
class Pledge:
    """All that may be told of a shoe that is not retired."""

    shoe_id: int
    commitment: str
    player_seed: str
    cards_left: int


@dataclass(frozen=True, slots=True)
class Receipt:
    shoe_number: int
    text: str


@dataclass(frozen=True, slots=True)
class Fairness:
    current: Pledge | None
    upcoming: Pledge
    receipt: Receipt | None
    """For the latest retired shoe that the member played."""


def show(visit: Visit, who: Request) -> Fairness:
    member, _ = wallets.enter(visit, who.user_id, who.name)
    current, upcoming = _current(visit, member), _upcoming(visit, member)
    members.save(visit, member)
    retired = shoes.last_retired(visit, member.id)
    return Fairness(
        _pledge(current) if current else None, _pledge(upcoming), _receipt(visit, retired) if retired else None
    )


def set_seed(visit: Visit, who: Request, shoe_id: int, text: str) -> Fairness:
    """`shoe_id` names the shoe whose commitment the member saw, so that a seed never comes before its commitment."""
    member = members.load(visit, who.user_id)
    upcoming = _upcoming(visit, member)
    if upcoming.id != shoe_id:
        raise Refusal("That shoe is no longer your next one. Use /fair again to see the new commitment.")
    shoes.prepare(visit, upcoming, read_seed(text), visit.settings.rules)
    return show(visit, who)


def retire(visit: Visit, who: Request, shoe_id: int) -> Fairness:
    member = members.load(visit, who.user_id)
    current = _current(visit, member)
    if current is None or current.id != shoe_id:
        raise Refusal("That shoe is retired already. Use /fair again to see your current one.")
    if rounds.open_round(visit, member.id):
        raise Refusal("A shoe retires only between rounds. Finish your hand first.")
    if visit.now < member.may_retire_at < visit.now + clock.LEEWAY:
        raise NotYet("You can retire a shoe early once an hour. Try again", member.may_retire_at)
    shoes.retire(visit, current)
    member.may_retire_at = visit.now + days.HOUR
    members.save(visit, member)
    return show(visit, who)


@only_reads
def receipt(visit: Visit, who: Request, shoe_id: int) -> Receipt:
    if found := _receipt(visit, shoe_id):
        return found
    raise Refusal("That shoe has no receipt: it is still in play, or its data was deleted. /fair shows your shoes.")


def read_seed(text: str) -> str:
    seed = " ".join(text.split())
    if not (0 < len(seed) <= LONGEST_SEED and seed.isprintable()):
        raise Refusal(f"A seed is 1 to {LONGEST_SEED} printable characters. Type any that nobody could guess.")
    return seed


def shoe_to_deal(visit: Visit, who: Request, member: Member) -> StoredShoe:
    """The member's current shoe, or else their next one begun. The caller saves the member."""
    if current := _current(visit, member):
        return current
    shoe = _upcoming(visit, member)
    shoes.prepare(visit, shoe, shoe.player_seed or str(who.id), visit.settings.rules)
    member.shoe_id, member.next_shoe_id = shoe.id, None
    return shoe


def is_outdated(visit: Visit, shoe: StoredShoe) -> bool:
    """Whether a shoe must deal no further round, although it has not reached its cut."""
    return shoe.is_restored or shoe.rules != visit.settings.rules


def _current(visit: Visit, member: Member) -> StoredShoe | None:
    shoe = shoes.load(visit, member.shoe_id)
    if shoe and not shoe.is_retired and is_outdated(visit, shoe) and not rounds.open_round(visit, member.id):
        shoes.retire(visit, shoe)
    return shoe if shoe and not shoe.is_retired else None


def _upcoming(visit: Visit, member: Member) -> StoredShoe:
    shoe = shoes.load(visit, member.next_shoe_id)
    if shoe is None or shoe.is_restored:
        shoes.delete(visit, member.next_shoe_id)
        shoe = shoes.create(visit, visit.new_seed(), visit.settings.rules)
        member.next_shoe_id = shoe.id
    return shoe


def _pledge(shoe: StoredShoe) -> Pledge:
    return Pledge(shoe.id, shoe.commitment, shoe.player_seed, shoe.cards_left)


def _receipt(visit: Visit, shoe_id: int) -> Receipt | None:
    shoe, seeds = shoes.load(visit, shoe_id), shoes.reveal(visit, shoe_id)
    if shoe is None or seeds is None:
        return None
    played = (replay(stored.record()) for stored in rounds.of_shoe(visit, shoe_id))
    return Receipt(ids.number(shoe_id), write_receipt(shoe.rules, seeds, played))
