"""Admins and members' chips: granting, taking, barring, and where it all came from."""

from dataclasses import dataclass

from bot.casino import confirmations
from bot.casino.admin import log
from bot.casino.amounts import read_chips
from bot.casino.context import Context, Request
from bot.casino.economy import limits, wallets
from bot.casino.economy.wallets import Wallet
from bot.casino.refusals import Refusal
from bot.model import AdminAction, HouseAccount, Winner
from bot.store import boards, ledger
from bot.store.transaction import Tx
from bot.text.input_locale import plainly
from bot.text.messages import _, ngettext

_HUGE_SHARE, _HUGE_WALLETS = 10, 20


@dataclass(frozen=True, slots=True)
class Economy:
    wallets: int
    books: dict[HouseAccount, int]
    winners: list[Winner]


@dataclass(frozen=True, slots=True)
class LargeGrantPrompt:
    """So many chips that the admin is asked first."""

    confirmation_id: int
    amount: int
    in_circulation: int


def in_circulation(ctx: Context) -> int:
    return -sum(
        chips for book, chips in ledger.books(ctx).items() if book not in (HouseAccount.TABLE, HouseAccount.ESCROW)
    )


def is_huge(ctx: Context, gain: int) -> bool:
    """Over a tenth of all chips. On a young server anything is, so it must also be over twenty new wallets."""
    return gain > max(in_circulation(ctx) // _HUGE_SHARE, _HUGE_WALLETS * ctx.settings.starting_chips)


def adjust_or_ask(
    ctx: Context, who: Request, action: AdminAction, user_id: int, name: str, amount: str, reason: str
) -> Wallet | LargeGrantPrompt:
    if action is not AdminAction.TAKE:
        held, asked = wallets.look(ctx, who, user_id).chips, read_chips(amount, spelling=who.spelling(ctx.settings))
        gain = asked if action is AdminAction.GRANT else asked - held
        if is_huge(ctx, gain):
            limits.check_ceiling(held + gain)
            confirmation_id = confirmations.propose(
                ctx,
                who,
                "grant",
                action=action,
                user_id=user_id,
                name=name,
                chips=asked,
                reason=log.tidy_reason(reason),
            )
            return LargeGrantPrompt(confirmation_id, gain, in_circulation(ctx))
    return adjust(ctx, who, action, user_id, name, amount, reason)


def confirm(ctx: Context, who: Request, confirmation_id: int) -> tuple[str, Wallet]:
    """The member's name, and their wallet."""
    asked = confirmations.take(ctx, who, "grant", confirmation_id)
    action, name = AdminAction(asked["action"]), asked["name"]
    return name, adjust(ctx, who, action, asked["user_id"], name, str(asked["chips"]), asked["reason"])


def adjust(
    ctx: Context, who: Request, action: AdminAction, user_id: int, name: str, amount: str, reason: str
) -> Wallet:
    """Grant, take or set chips. A stake on the table is left to its hand."""
    _member, chips = wallets.enter(ctx, user_id, name)
    spelling = who.spelling(ctx.settings)
    takes_all = action is AdminAction.TAKE and spelling.shares.get(plainly(amount)) == "all"
    asked = chips if takes_all else read_chips(amount, spelling=spelling)
    gain = {AdminAction.GRANT: asked, AdminAction.TAKE: -asked, AdminAction.SET: asked - chips}[action]
    if not asked and action is AdminAction.GRANT:
        raise Refusal(_("That would grant no chips. Choose 1 or more."))
    if not asked and action is AdminAction.TAKE:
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
    entry_id = log.log_action(
        ctx, who, action, user_id, reason, asked, before=chips if action is AdminAction.SET else None
    )
    ledger.transfer(ctx, gain, HouseAccount.ADMIN, user_id, entry_id=entry_id)
    return wallets.look(ctx, who, user_id)


def set_barred(ctx: Context, who: Request, user_id: int, is_barred: bool, reason: str, name: str = "") -> None:
    member = ctx.members.get(user_id)
    if member.is_barred == is_barred:
        raise Refusal(_("That member is barred already.") if is_barred else _("That member is not barred."))
    member.is_barred = is_barred
    ctx.members.keep_name(user_id, name)
    log.log_action(ctx, who, AdminAction.BAR if is_barred else AdminAction.UNBAR, user_id, reason)


def economy(tx: Tx) -> Economy:
    """Return the server's totals. It counts every wallet, so it needs a snapshot."""
    return Economy(ledger.count_wallets(tx), ledger.books(tx), boards.winners(tx))
