"""This module sells looks and roles for chips, and lets a member switch among the looks that they own."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from bot.casino import confirmations, days
from bot.casino.amounts import CEILING
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import given_roles, limits, rescues, wallets
from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.model import FOR_GOOD, HouseAccount, Look, Looks, Purchase, PurchaseState, RoleHolder, RoleOnSale
from bot.store import given_roles as given_roles_store
from bot.store import ledger
from bot.store import shop as shop_store
from bot.store.members import Member
from bot.text import formats, game
from bot.text.messages import _

_PRICES = {  # In tenths of the starting chips. By default, a day's bonus is 2 of those, and a month's are about 90.
    Look.LAGOON: 5,
    Look.BURGUNDY: 15,
    Look.FOREST: 25,
    Look.MIDNIGHT: 40,
    Look.ROYAL: 60,
    Look.ONYX: 100,
    Look.RUBY: 3,
    Look.TIDE: 10,
    Look.HARLEQUIN: 20,
    Look.LOTUS: 30,
    Look.MOON: 50,
    Look.SUN: 80,
}


@dataclass(frozen=True, slots=True)
class Shop:
    """A shop is what is on sale, as one member sees it."""

    chips: int
    prices: dict[Look, int]
    """This has the price of each look that the member does not own."""
    in_use: Looks
    roles: list[RoleOnSale]
    paid_until: dict[int, int]
    """This has the end of each role that the member has paid for, by the role's id."""
    failed: Purchase | None
    """This is the member's latest purchase, if it was made in the last day and its role could not be given."""


class Quote(NamedTuple):
    """A quote is a price that waits for the member's yes."""

    item: Look | int
    """This is a look, or the id of a role."""
    price: int
    chips: int
    seconds: int = 0
    until: int = 0
    """A role would be the member's until then."""
    confirmation_id: int | None = None
    """This is None if the member cannot afford it."""


class PurchaseResult(NamedTuple):
    """This is a purchase as it stands, with the member's chips and the end of a role's time."""

    purchase: Purchase
    chips: int
    until: int


def price_of(look: Look, settings: Settings) -> int:
    """Return a look's price. Where wallets start empty or nearly so, the bonus or the least bet sets the scale."""
    scale = max(settings.starting_chips or 5 * settings.daily_bonus, 10 * settings.min_bet)
    return min(CEILING, scale * _PRICES[look] // 10)


@only_reads
def browse(ctx: Context, who: Request) -> Shop:
    """Return the shop as the member sees it."""
    purchases = shop_store.purchases_of(ctx, who.user_id)
    last = purchases[-1] if purchases else None
    return Shop(
        wallets.look(ctx, who, who.user_id).chips,
        {look: price_of(look, ctx.settings) for look in _PRICES if not _owns(purchases, look)},
        ctx.members.get(who.user_id).looks,
        [each for each in shop_store.roles(ctx) if not each.disabled_reason],
        {
            each.role_id: each.paid_until
            for each in given_roles_store.of_member(ctx, who.user_id)
            if ctx.now < each.paid_until
        },
        last if last and last.state is PurchaseState.FAILED and ctx.now < last.at + days.DAY else None,
    )


def choose_look(ctx: Context, who: Request, look: Look) -> Quote | None:
    """Switch to a look that the member owns, or else return a quote for it."""
    if not _owns(shop_store.purchases_of(ctx, who.user_id), look):
        return quote(ctx, who, look)
    _use(wallets.enter(ctx, who.user_id, who.name)[0], look)
    return None


def quote(ctx: Context, who: Request, item: Look | int, role_ids: Collection[int] = ()) -> Quote:
    """Return the price of a look or a role, to be confirmed. `role_ids` are the roles that the member has."""
    offered = _terms(ctx, who, item, role_ids)
    if offered.price > offered.chips:
        return offered
    details = {"item": item, "price": offered.price, "seconds": offered.seconds}
    return offered._replace(confirmation_id=confirmations.propose(ctx, who, "purchase", **details))


def buy(ctx: Context, who: Request, confirmation_id: int, role_ids: Collection[int] = ()) -> PurchaseResult:
    """Take the price that the member has confirmed. A look is theirs at once, and a role once Discord has given it."""
    agreed = confirmations.take(ctx, who, "purchase", confirmation_id)
    item = Look(agreed["item"]) if isinstance(agreed["item"], str) else agreed["item"]
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    terms = _terms(ctx, who, item, role_ids)
    if (terms.price, terms.seconds) != (agreed["price"], agreed["seconds"]):
        raise Refusal(_("That offer has changed, so nothing was bought. See /shop for the new one."))
    if terms.price > chips:
        raise Refusal(
            _(
                "That costs {price}, and you now have {chips}. Nothing was bought.",
                price=game.chips(terms.price),
                chips=chips,
            )
        )
    ledger.transfer(ctx, terms.price, member.id, HouseAccount.SHOP)
    rescues.forfeit(ctx, member.id)
    state = PurchaseState.PAID if isinstance(item, Look) else PurchaseState.WAITING
    purchase = shop_store.add_purchase(ctx, member.id, item, terms.price, terms.seconds, state)
    if isinstance(item, Look):
        _use(member, item)
    else:
        given_roles.purchases_changed(ctx, RoleHolder(member.id, item))
    return PurchaseResult(purchase, chips - terms.price, terms.until)


@only_reads
def follow_up(ctx: Context, receipt: PurchaseResult) -> PurchaseResult:
    """Return a receipt as its purchase stands now."""
    purchase = shop_store.purchase(ctx, receipt.purchase.id) or receipt.purchase
    return receipt._replace(purchase=purchase, chips=ledger.balance(ctx, purchase.user_id) or 0)


def _terms(ctx: Context, who: Request, item: Look | int, role_ids: Collection[int]) -> Quote:
    """Return what the item costs and gives now, or refuse if the member may not buy it."""
    limits.check_not_barred(ctx.members.get(who.user_id))
    chips = wallets.look(ctx, who, who.user_id).chips
    if isinstance(item, Look):
        if _owns(shop_store.purchases_of(ctx, who.user_id), item):
            raise Refusal(_("You own that already. Pick it in /shop to use it."))
        return Quote(item, price_of(item, ctx.settings), chips)
    on_sale = shop_store.role(ctx, item)
    if on_sale is None or on_sale.disabled_reason:
        raise Refusal(_("That role is no longer on sale. See /shop for the others."))
    given = given_roles_store.load(ctx, RoleHolder(who.user_id, item))
    if given.paid_until == FOR_GOOD:
        raise Refusal(_("You have bought {role} for good. If you lack it, ask an admin.", role=formats.role(item)))
    is_won = given.is_champion and given.paid_until <= ctx.now
    if is_won or (item in role_ids and not given.is_given):
        raise Refusal(_("You have {role} already, so there is nothing to buy.", role=formats.role(item)))
    until = max(ctx.now, given.paid_until) + on_sale.seconds if on_sale.seconds else FOR_GOOD
    return Quote(item, on_sale.price, chips, on_sale.seconds, until)


def _owns(purchases: list[Purchase], look: Look) -> bool:
    return look not in _PRICES or any(each.item is look and each.is_paid for each in purchases)


def _use(member: Member, look: Look) -> None:
    member.felt, member.card_back = member.looks.with_look(look)
