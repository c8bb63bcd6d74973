"""This module builds the pages of /shop, and those with which admins sell roles and refund purchases."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, tzinfo
from functools import partial
from typing import TypeVar

from bot.casino.admin.shop import RefundPrompt
from bot.casino.economy.shop import PurchaseResult, Quote, Shop
from bot.casino.settings import DisabledReason
from bot.chat import controls
from bot.chat.pages.page import LONGEST_CHOICE, LOSS, WIN, Button, Menu, Page, Style, confirmation
from bot.model import CARD_BACKS, FELTS, FOR_GOOD, Look, Looks, Purchase, PurchaseState, RoleOnSale
from bot.picture.shop import draw_sample, draw_shop
from bot.text.formats import countdown, day_and_time, duration, member_name, role
from bot.text.game import chips
from bot.text.looks import NAMES, full_name
from bot.text.messages import Message, Text, _, joined, layout, lines

ROLES = "roles"
"""This names the section of /shop that lists the roles."""

RoleNames = Mapping[int, str]

_T = TypeVar("_T")
_PAGE = 8
WHY_STOPPED = {
    DisabledReason.GIVING: _("Stopped: the bot cannot give it. It needs Manage Roles and a role above this one."),
    DisabledReason.ROLE_HAS_POWERS: _("Stopped: it has gained a moderator's powers."),
}


def shop_page(shop: Shop) -> Page:
    """Show every look in one picture, with a menu of the felts, one of the card backs, and a button for the roles."""
    text = lines(
        _("You have **{chips}**.", chips=chips(shop.chips)),
        _("Your felt and card back show on your hands, for all to see."),
        _refund_notice(shop.failed),
    )
    buttons = [Button(_("Roles"), controls.SHOP.id(ROLES, 0), Style.BLUE)] if shop.roles else []
    menus = [
        _look_menu(shop, _("Felts…"), controls.PICK_LOOK.id("felt"), FELTS),
        _look_menu(shop, _("Card backs…"), controls.PICK_LOOK.id("back"), CARD_BACKS),
    ]
    return Page(text, _("Shop"), buttons, menus=menus, picture=draw_shop)


def roles_page(shop: Shop, names: RoleNames, number: int) -> Page:
    """List one page of the roles on sale, with a menu to pick one."""
    shown, paging = _paged(shop.roles, number, partial(controls.SHOP.id, ROLES))
    rows = (
        joined(" · ", [role(each.role_id), _terms(each), _owned(shop.paid_until.get(each.role_id))]) for each in shown
    )
    text = lines(
        _("You have **{chips}**.", chips=chips(shop.chips)), *rows, None if shown else _("No role is on sale.")
    )
    menu = _role_menu(_("Choose a role…"), controls.PICK_ROLE.id(), shown, names)
    return Page(text, _("Roles"), [*paging, _shop_button()], menu=menu)


def quote_page(quote: Quote, in_use: Looks) -> Page:
    """Show a look or a role with its price, and ask whether to buy it."""
    if quote.confirmation_id is None:
        price = _(
            "It costs **{price}**. You need {missing} more.",
            price=chips(quote.price),
            missing=quote.price - quote.chips,
        )
        buttons = [_shop_button()]
    else:
        price = _(
            "It costs **{price}**. You would have {left} left.",
            price=chips(quote.price),
            left=quote.chips - quote.price,
        )
        buy = Button(_("Buy for {price}", price=quote.price), controls.BUY.id(quote.confirmation_id), Style.GREEN)
        buttons = [buy, _shop_button()]
    if isinstance(quote.item, Look):
        picture = partial(draw_sample, looks=in_use.with_look(quote.item))
        return Page(price, full_name(quote.item), buttons, picture=picture)
    what = joined(" · ", [role(quote.item), _length(quote.seconds)])
    return Page(lines(what, price, _ends(quote.until)), _("Buy this role?"), buttons)


def look_page(look: Look, in_use: Looks, chips_left: int | None = None) -> Page:
    """Show a look that the member has just switched to, or has just bought and has `chips_left` after."""
    left = None if chips_left is None else _("You have **{chips}**.", chips=chips(chips_left))
    buttons = [Button(_("Play now"), controls.OPEN_COMMAND.id("blackjack"), Style.BLUE), _shop_button()]
    text = lines(_("It is yours, and your hands now show it."), left)
    return Page(text, full_name(look), buttons, colour=WIN, picture=partial(draw_sample, looks=in_use))


def role_receipt_page(receipt: PurchaseResult) -> Page:
    """Say what has become of the purchase of a role."""
    purchase, left = receipt.purchase, _("You have **{chips}**.", chips=chips(receipt.chips))
    if not purchase.is_paid:
        return Page(lines(_refund_notice(purchase), left), buttons=[_shop_button()], colour=LOSS)
    if purchase.state is PurchaseState.WAITING:
        waiting = _("{role} is on its way. If Discord will not give it, your chips come back.", role=_item(purchase))
        return Page(lines(waiting, left), buttons=[_shop_button()])
    text = lines(_("{role} is yours.", role=_item(purchase)), _ends(receipt.until), left)
    return Page(text, buttons=[_shop_button()], colour=WIN)


def on_sale_page(on_sale: RoleOnSale) -> Page:
    """Tell an admin that a role is on sale."""
    text = joined(" · ", [role(on_sale.role_id), _terms(on_sale)])
    return Page(text, _("On sale in /shop"), footer=_("/casino shop lists the roles, and takes one off sale."))


def roles_on_sale_page(roles: Sequence[RoleOnSale], names: RoleNames, number: int) -> Page:
    """Show an admin one page of the roles on sale, with a menu to take one off."""
    shown, paging = _paged(roles, number, controls.ROLES_ON_SALE.id)
    rows = (
        lines(
            joined(" · ", [role(each.role_id), _terms(each)]),
            layout("⚠️ {}", WHY_STOPPED[DisabledReason(each.disabled_reason)]) if each.disabled_reason else None,
        )
        for each in shown
    )
    return Page(
        lines(*rows) if shown else _("No role is on sale."),
        _("Roles on sale"),
        paging,
        footer=_("/casino sell adds a role, changes its price, or starts a stopped one again."),
        menu=_role_menu(_("Take a role off sale…"), controls.PICK_OFF_SALE.id(), shown, names),
    )


def purchases_page(user_id: int, purchases: Sequence[Purchase], names: RoleNames, zone: tzinfo, number: int) -> Page:
    """Show an admin one page of a member's purchases, in a menu from which to pick one to refund."""
    if not purchases:
        return Page(_("{member} has no purchase to refund.", member=member_name(user_id)))
    shown, paging = _paged(purchases, number, partial(controls.PURCHASES.id, user_id))
    labels = {
        str(each.id): full_name(each.item) if isinstance(each.item, Look) else _role_label(each.item, names)
        for each in shown
    }
    notes: dict[str, Text] = {
        str(each.id): joined(" · ", [chips(each.price), day_and_time(datetime.fromtimestamp(each.at, zone))])
        for each in shown
    }
    text = _("Choose what to refund to {member}.", member=member_name(user_id))
    return Page(text, buttons=paging, menu=Menu(_("Purchases…"), controls.PICK_REFUND.id(), labels, notes))


def refund_prompt_page(prompt: RefundPrompt) -> Page:
    """Ask an admin to confirm a refund."""
    purchase = prompt.purchase
    text = lines(
        _bought(purchase),
        _(
            "{member} gets back **{chips}**, and loses what they bought with them.",
            member=member_name(purchase.user_id),
            chips=chips(purchase.price),
        ),
        _("They were paid in an earlier season, and would count in this one.") if prompt.is_of_earlier_season else None,
    )
    return Page(text, _("Refund this?"), confirmation(_("Refund it"), controls.CONFIRM_REFUND, prompt.confirmation_id))


def refunded_page(purchase: Purchase) -> Page:
    """Tell an admin that a purchase is refunded."""
    done = _("{member} got back **{chips}**.", member=member_name(purchase.user_id), chips=chips(purchase.price))
    return Page(lines(_bought(purchase), done), _("Refunded"))


def _look_menu(shop: Shop, prompt: Text, control_id: str, looks: Sequence[Look]) -> Menu:
    def note(look: Look) -> Text:
        if look in shop.prices:
            return chips(shop.prices[look])
        return _("In use") if look in shop.in_use else _("Yours")

    return Menu(prompt, control_id, {look: NAMES[look] for look in looks}, {look: note(look) for look in looks})


def _role_menu(prompt: Text, control_id: str, roles: Sequence[RoleOnSale], names: RoleNames) -> Menu:
    labels = {str(each.role_id): _role_label(each.role_id, names) for each in roles}
    return Menu(prompt, control_id, labels, {str(each.role_id): _terms(each) for each in roles})


def _role_label(role_id: int, names: RoleNames) -> Text:
    return f"@{names[role_id]}"[:LONGEST_CHOICE] if role_id in names else _("A deleted role")


def _paged(items: Sequence[_T], number: int, id_of_page: Callable[[int], str]) -> tuple[Sequence[_T], list[Button]]:
    """Return the items on a page, or on the last if the list has shrunk, and the buttons that turn it."""
    last = max(0, len(items) - 1) // _PAGE
    number = min(number, last)
    buttons = [
        Button(_("Previous"), id_of_page(number - 1), is_disabled=not number),
        Button(_("Next"), id_of_page(number + 1), is_disabled=number == last),
    ]
    return items[number * _PAGE : (number + 1) * _PAGE], buttons if last else []


def _shop_button() -> Button:
    return Button(_("Back to the shop"), controls.SHOP.id("", 0))


def _item(purchase: Purchase) -> Text:
    return full_name(purchase.item) if isinstance(purchase.item, Look) else role(purchase.item)


def _bought(purchase: Purchase) -> Text:
    return joined(" · ", [_item(purchase), duration(purchase.seconds) if purchase.seconds else None])


def _terms(on_sale: RoleOnSale) -> Text:
    return joined(" · ", [chips(on_sale.price), _length(on_sale.seconds)])


def _length(seconds: int) -> Text:
    return duration(seconds) if seconds else _("for good")


def _owned(until: int | None) -> Text | None:
    if until is None:
        return None
    return layout("**{}**", _("Yours") if until == FOR_GOOD else _("Yours, ends {when}", when=countdown(until)))


def _ends(until: int) -> Message | None:
    return None if until == FOR_GOOD else _("Ends {when}.", when=countdown(until))


def _refund_notice(purchase: Purchase | None) -> Message | None:
    if purchase is None:
        return None
    return _(
        "The bot could not give you {role}, so you got back {chips}.", role=_item(purchase), chips=chips(purchase.price)
    )
