"""Lets admins grant, take and set a member's chips, and see the server's totals."""

from dataclasses import dataclass

from bot.casino import confirmations, daily_totals
from bot.casino.admin import log
from bot.casino.amounts import read_chips
from bot.casino.context import Context, Request, only_reads
from bot.casino.daily_totals import Circulation
from bot.casino.economy import limits, wallets
from bot.casino.economy.wallets import Wallet
from bot.casino.refusals import Refusal
from bot.model import AdminAction, HouseAccount, Winner
from bot.store import boards, ledger
from bot.store.transaction import Tx
from bot.text.input_locale import plainly
from bot.text.messages import _, ngettext

_LARGE_SHARE, _LARGE_WALLETS = 10, 20
_STEADY_PART = 100
"""An economy is steady if a week changes it by a hundredth or less."""
_RESETS = (HouseAccount.SEASON, HouseAccount.IMPORT, HouseAccount.DELETED)
"""These move chips once, and say nothing of where the economy is heading."""


@dataclass(frozen=True, slots=True)
class Economy:
    """Holds a server's totals: its number of wallets, the balance of each of the house's accounts, and past winners."""

    wallets: int
    books: dict[HouseAccount, int]
    winners: list[Winner]


@dataclass(frozen=True, slots=True)
class Trend:
    """Holds the chips in circulation, and how they have changed."""

    chips: int
    circulation: Circulation | None
    """This is None while the days before an upgrade are being filled in."""

    @property
    def growth(self) -> int:
        """Return the chips that the last seven days added, apart from seasons, imports and deletions."""
        return sum(self._flows().values())

    @property
    def is_steady(self) -> bool:
        return abs(self.growth) * _STEADY_PART <= self.chips

    @property
    def largest_source(self) -> HouseAccount:
        """Return the account that added the most to a growing economy."""
        flows = self._flows()
        return max(flows, key=flows.__getitem__)

    def _flows(self) -> dict[HouseAccount, int]:
        week = self.circulation.week if self.circulation else {}
        return {account: chips for account, chips in week.items() if account not in _RESETS}


@dataclass(frozen=True, slots=True)
class LargeGrantPrompt:
    """Describes a grant or a drop that is so large that the admin must confirm it."""

    confirmation_id: int
    amount: int
    in_circulation: int


def in_circulation(ctx: Context) -> int:
    """Return all the chips that members hold, in wallets or at stake."""
    return -sum(
        chips
        for account, chips in ledger.books(ctx).items()
        if account not in (HouseAccount.TABLE, HouseAccount.ESCROW)
    )


def is_large_gain(ctx: Context, gain: int) -> bool:
    """Return whether a gain needs confirming: it is over a tenth of all chips, and over twenty new wallets.

    Without the second condition, every grant on a young server would.
    """
    return gain > max(in_circulation(ctx) // _LARGE_SHARE, _LARGE_WALLETS * ctx.settings.starting_chips)


def adjust_or_ask(
    ctx: Context, who: Request, action: AdminAction, user_id: int, name: str, amount: str, reason: str
) -> Wallet | LargeGrantPrompt:
    """Grant, take or set a member's chips, or return a prompt if the gain is large enough to need confirming."""
    if action is not AdminAction.TAKE:
        held, asked = (
            wallets.look(ctx, who, user_id).chips,
            read_chips(amount, input_locale=who.input_locale(ctx.settings)),
        )
        gain = asked if action is AdminAction.GRANT else asked - held
        if is_large_gain(ctx, gain):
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
    """Make the large change that the admin has confirmed, and return the member's name and wallet."""
    asked = confirmations.take(ctx, who, "grant", confirmation_id)
    action, name = AdminAction(asked["action"]), asked["name"]
    return name, adjust(ctx, who, action, asked["user_id"], name, str(asked["chips"]), asked["reason"])


def adjust(
    ctx: Context, who: Request, action: AdminAction, user_id: int, name: str, amount: str, reason: str
) -> Wallet:
    """Grant, take or set a member's chips, and return their wallet. A stake on the table is left to its hand."""
    _member, chips = wallets.enter(ctx, user_id, name)
    input_locale = who.input_locale(ctx.settings)
    takes_all = action is AdminAction.TAKE and input_locale.shares.get(plainly(amount)) == "all"
    asked = chips if takes_all else read_chips(amount, input_locale=input_locale)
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


@only_reads
def trend(ctx: Context, who: Request) -> Trend:
    """Return how the economy is going. It reads only daily totals, so it costs the same on a server of any size."""
    chips = in_circulation(ctx)
    return Trend(chips, daily_totals.circulation_over_time(ctx, chips))


def economy(tx: Tx) -> Economy:
    """Return the server's totals. It counts every wallet, so it needs a snapshot."""
    return Economy(ledger.count_wallets(tx), ledger.books(tx), boards.winners(tx))
