"""This module handles /shop, and the subcommands of /casino that sell roles and refund purchases."""

import asyncio
import time

import discord

from bot.casino.admin import shop as admin_shop
from bot.casino.economy import shop
from bot.casino.economy.shop import PurchaseResult
from bot.casino.news import posts
from bot.chat import controls, internals, permission_checks
from bot.chat.pages import shop as pages
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command, person
from bot.model import PLAIN_LOOKS, Look, PurchaseState
from bot.text.messages import _

DELIVERY_SECONDS = 8.0
"""A buyer's message waits this long to say whether Discord gave the role. After that, /shop says if it did not."""
LOOK_SECONDS = 0.25
"""Meanwhile the purchase is looked at this often."""


@command("shop", _("Spend chips on felts, card backs and roles."))
async def show_shop(reply: Reply) -> None:
    await _check_roles(reply)
    await reply.send(pages.shop_page(await reply.ask(shop.browse)))


@handles(controls.SHOP)
async def show_section(reply: Reply, section: str, number: int) -> None:
    await _check_roles(reply)
    found = await reply.ask(shop.browse)
    is_roles = section == pages.ROLES
    await reply.show(pages.roles_page(found, _role_names(reply), number) if is_roles else pages.shop_page(found))


@handles(controls.LOOK)
async def choose_look(reply: Reply, _menu: str, look: Look) -> None:
    quote = await reply.ask(shop.choose_look, look)
    in_use = (await reply.ask(shop.browse)).in_use
    await reply.show(pages.quote_page(quote, in_use) if quote else pages.look_page(look, in_use))


@handles(controls.ROLE)
async def choose_role(reply: Reply, role_id: int) -> None:
    await _check_roles(reply)
    quote = await reply.ask(shop.quote, role_id, internals.role_ids(reply.interaction.user))
    await reply.show(pages.quote_page(quote, PLAIN_LOOKS))


@handles(controls.BUY)
async def buy(reply: Reply, confirmation_id: int) -> None:
    await _check_roles(reply)
    receipt = await reply.ask(shop.buy, confirmation_id, internals.role_ids(reply.interaction.user))
    if isinstance(look := receipt.purchase.item, Look):
        await reply.show(pages.look_page(look, (await reply.ask(shop.browse)).in_use, receipt.chips))
        return
    await reply.show(pages.role_receipt_page(receipt))
    if outcome := await _wait_for_role(reply, receipt):
        await reply.show(pages.role_receipt_page(outcome))


@command(
    "sell",
    _("Put a role on sale in /shop, or change its price."),
    role=_("A role with no moderator's power."),
    price=_("Chips: 100 or 2.5k."),
    duration=_("How long it lasts, like 7 days. Without it, for good."),
)
async def sell(reply: Reply, role: discord.Role, price: str, duration: str | None = None) -> None:
    is_new = all(each.role_id != role.id for each in await reply.ask(admin_shop.roles))
    permission_checks.check_role(reply.interaction, role.id, is_new=is_new)
    await reply.send(pages.on_sale_page(await reply.ask(admin_shop.sell, role.id, price, duration)))


@command("shop", _("See the roles on sale, and take one off."))
async def list_roles(reply: Reply) -> None:
    await show_roles_on_sale(reply, 0)


@handles(controls.ROLES_ON_SALE)
async def show_roles_on_sale(reply: Reply, number: int) -> None:
    await _check_roles(reply)
    await reply.show(pages.roles_on_sale_page(await reply.ask(admin_shop.roles), _role_names(reply), number))


@handles(controls.OFF_SALE)
async def stop_selling(reply: Reply, role_id: int) -> None:
    await reply.ask(admin_shop.stop_selling, role_id)
    await show_roles_on_sale(reply, 0)


@command("refund", _("Refund a purchase from /shop, and take back what it bought."), member=_("Who bought it."))
async def refund(reply: Reply, member: discord.User) -> None:
    await show_purchases(reply, person(member).id, 0)


@handles(controls.PURCHASES)
async def show_purchases(reply: Reply, user_id: int, number: int) -> None:
    purchases = await reply.ask(admin_shop.refundable, user_id)
    await reply.show(pages.purchases_page(user_id, purchases, _role_names(reply), reply.settings.time_zone, number))


@handles(controls.ASK_REFUND)
async def ask_refund(reply: Reply, purchase_id: int) -> None:
    await reply.show(pages.refund_prompt_page(await reply.ask(admin_shop.propose_refund, purchase_id)))


@handles(controls.CONFIRM_REFUND)
async def confirm_refund(reply: Reply, confirmation_id: int) -> None:
    await reply.show(pages.refunded_page(await reply.ask(admin_shop.refund, confirmation_id)))


async def _check_roles(reply: Reply) -> None:
    """Stop selling each role that was deleted, has gained powers or is out of the bot's reach."""
    if guild := _server(reply):
        for each in await reply.ask(admin_shop.roles):
            reason = permission_checks.why_not_givable(guild, each.role_id)
            if reason and reason != each.disabled_reason:
                await reply.services.casino.run(posts.lose, guild.id, reason, each.role_id)


async def _wait_for_role(reply: Reply, receipt: PurchaseResult) -> PurchaseResult | None:
    """Return the receipt once the role is given or the chips are back, or None if that takes too long."""
    deadline = time.monotonic() + DELIVERY_SECONDS
    while time.monotonic() < deadline and not reply.services.traffic.is_closing:
        await asyncio.sleep(LOOK_SECONDS)
        receipt = await reply.services.casino.run(shop.follow_up, reply.who.casino_id, receipt)
        if receipt.purchase.state is not PurchaseState.WAITING:
            return receipt
    return None


def _server(reply: Reply) -> discord.Guild | None:
    """Return the server whose casino this is, if Discord has told the bot its roles."""
    guild = reply.interaction.client.get_guild(reply.who.casino_id)
    return guild if guild and guild.me and not guild.unavailable else None


def _role_names(reply: Reply) -> pages.RoleNames:
    guild = _server(reply)
    return {role.id: role.name for role in guild.roles} if guild else {}
