"""This module lets admins put roles on sale, take them off, and refund purchases."""

from typing import NamedTuple

from bot.casino import confirmations, days
from bot.casino.admin import log
from bot.casino.amounts import read_chips
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import given_roles
from bot.casino.refusals import Refusal
from bot.casino.times import seconds_in
from bot.model import NOBODY, AdminAction, HouseAccount, Look, Purchase, PurchaseState, RoleHolder, RoleOnSale
from bot.store import ledger
from bot.store import log as log_store
from bot.store import shop as shop_store
from bot.text.messages import _


class RefundPrompt(NamedTuple):
    """A prompt is a refund that waits for its admin's confirmation."""

    confirmation_id: int
    purchase: Purchase
    is_of_earlier_season: bool


@only_reads
def roles(ctx: Context, who: Request) -> list[RoleOnSale]:
    """Return the roles that were put on sale, including those that the bot has stopped selling."""
    return shop_store.roles(ctx)


def sell(ctx: Context, who: Request, role_id: int, price: str, duration: str | None = None) -> RoleOnSale:
    """Put a role on sale, or change its terms. The caller must have checked with Discord that the role is fit."""
    input_locale = who.input_locale(ctx.settings)
    chips = read_chips(price, input_locale=input_locale)
    if not chips:
        raise Refusal(_("A price is at least 1 chip. Choose 1 or more."))
    seconds = (seconds_in(duration, input_locale) or 0) if duration else 0
    if duration and not days.HOUR <= seconds <= days.YEAR:
        raise Refusal(
            _("A role is sold for an hour to a year. Write it like 7 days, or leave duration out to sell it for good.")
        )
    on_sale = RoleOnSale(role_id, chips, seconds)
    shop_store.save_role(ctx, on_sale)
    log.log_action(ctx, who, AdminAction.SELL, NOBODY, amount=chips, value=str(role_id))
    given_roles.queue_ended(ctx)  # The admin may just have given the bot back its right to take them.
    return on_sale


def stop_selling(ctx: Context, who: Request, role_id: int) -> None:
    """Take a role off sale. Those who bought it keep it for their time."""
    if shop_store.role(ctx, role_id):
        shop_store.delete_role(ctx, role_id)
        log.log_action(ctx, who, AdminAction.STOP_SELLING, NOBODY, value=str(role_id))


@only_reads
def refundable(ctx: Context, who: Request, user_id: int) -> list[Purchase]:
    """Return the member's purchases that are not refunded, newest first."""
    return [each for each in reversed(shop_store.purchases_of(ctx, user_id)) if each.is_paid]


def propose_refund(ctx: Context, who: Request, purchase_id: int) -> RefundPrompt:
    """Return the prompt with which the admin can confirm a refund."""
    purchase = _paid_purchase(ctx, purchase_id)
    seasons = log_store.latest(ctx, 1, actions=[AdminAction.SEASON], skips_undone=True)
    confirmation_id = confirmations.propose(ctx, who, "refund", purchase_id=purchase.id, user_id=purchase.user_id)
    return RefundPrompt(confirmation_id, purchase, any(line.entry.at >= purchase.at for line in seasons))


def refund(ctx: Context, who: Request, confirmation_id: int) -> Purchase:
    """Give the member back what they paid, and take back the look or the role's time that it bought."""
    purchase = _paid_purchase(ctx, confirmations.take(ctx, who, "refund", confirmation_id)["purchase_id"])
    log.log_action(ctx, who, AdminAction.REFUND, purchase.user_id, amount=purchase.price)
    ledger.transfer(ctx, purchase.price, HouseAccount.SHOP, purchase.user_id)
    shop_store.set_state(ctx, purchase.id, PurchaseState.REFUNDED)
    if isinstance(purchase.item, Look):
        member = ctx.members.get(purchase.user_id)
        member.felt, member.card_back = member.looks.without(purchase.item)
    else:
        given_roles.purchases_changed(ctx, RoleHolder(purchase.user_id, purchase.item))
    return purchase


def _paid_purchase(ctx: Context, purchase_id: int) -> Purchase:
    purchase = shop_store.purchase(ctx, purchase_id)
    if purchase is None or not purchase.is_paid:
        raise Refusal(_("That purchase is refunded already, or is gone. /casino refund lists the others."))
    return purchase
