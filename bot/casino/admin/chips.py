"""Admins and members' chips: granting, taking, barring, and where it all came from."""

from dataclasses import dataclass

from bot.casino.admin import deeds
from bot.casino.admin.deeds import Deed
from bot.casino.amounts import read_chips
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, wallets
from bot.casino.economy.wallets import Wallet
from bot.casino.refusals import Refusal
from bot.store import boards, ledger
from bot.store.boards import Winner
from bot.store.ledger import Book
from bot.text.messages import _, ngettext

__all__ = ["Book"]


@dataclass(frozen=True, slots=True)
class Economy:
    wallets: int
    books: dict[Book, int]
    winners: list[Winner]


def adjust(ctx: Context, who: Request, deed: Deed, user_id: int, name: str, amount: str, reason: str) -> Wallet:
    """Grant, take or set chips. A stake on the table is left to its hand."""
    _member, chips = wallets.enter(ctx, user_id, name)
    asked = chips if deed is Deed.TAKE and amount.strip().lower() == "all" else read_chips(amount)
    gain = {Deed.GRANT: asked, Deed.TAKE: -asked, Deed.SET: asked - chips}[deed]
    if not asked and deed is Deed.GRANT:
        raise Refusal(_("That would grant no chips. Choose 1 or more."))
    if not asked and deed is Deed.TAKE:
        raise Refusal(_("That would take no chips. Choose 1 or more."))
    if chips + gain < 0:
        raise Refusal(
            ngettext(
                "That member has {count} chip, not counting any on the table. Take that many or fewer.",
                "That member has {count} chips, not counting any on the table. Take that many or fewer.",
                chips,
            )
        )
    if gain > 0:
        limits.check_ceiling(chips + gain)
    ledger.transfer(ctx, gain, Book.ADMIN, user_id)
    deeds.note(ctx, who, deed, user_id, reason, amount=asked, before=chips if deed is Deed.SET else None)
    return wallets.look(ctx, who, user_id)


def set_barred(ctx: Context, who: Request, user_id: int, is_barred: bool, reason: str) -> None:
    member = ctx.members.get(user_id)
    if member.is_barred == is_barred:
        raise Refusal(_("That member is barred already.") if is_barred else _("That member is not barred."))
    member.is_barred = is_barred
    deeds.note(ctx, who, Deed.BAR if is_barred else Deed.UNBAR, user_id, reason)


@only_reads
def economy(ctx: Context, who: Request) -> Economy:
    return Economy(ledger.count_wallets(ctx), ledger.books(ctx), boards.winners(ctx))
