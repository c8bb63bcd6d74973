"""Defines what a use case is given: the transaction that it runs in, and who asks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple, ParamSpec, TypeVar

from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.model import OWN_CASINO_ID
from bot.store import casinos, daily_totals, jobs
from bot.store.casinos import StoredCasino
from bot.store.jobs import JobKind
from bot.store.members import MemberCache
from bot.store.transaction import Tx
from bot.text.input_locale import InputLocale, input_locale_of
from bot.text.messages import _

_P = ParamSpec("_P")
_T = TypeVar("_T")


READERS: set[object] = set()

_CLOSED = {
    JobKind.SEASON: _("The casino is closed for a moment, while a new season begins. Try again shortly."),
    JobKind.IMPORT: _("The casino is closed for a moment, while balances are imported. Try again shortly."),
    JobKind.UNDO: _("The casino is closed for a moment, while an admin's change is undone. Try again shortly."),
    JobKind.DELETE_MEMBER: _("The casino is closed for a moment, while a member's data is deleted. Try again shortly."),
    JobKind.DELETE_SERVER: _("The casino is closed for a moment, while its old data is deleted. Try again shortly."),
}


@dataclass(frozen=True, slots=True)
class Request:
    """A request says who asks, and where. Requests with the same id act once between them."""

    id: int
    casino_id: int
    user_id: int
    name: str = ""
    channels: tuple[int, ...] = ()
    """These are the channel, then its parent if it is a thread, and then the category if there is one."""
    is_claimed: bool = False
    """If true, this id has acted already, and may go on."""
    contest_id: int = 0
    """This is the contest that the request plays in, or 0 if it plays with the wallet."""
    language: str = "en"
    """This is the language of the member's Discord."""
    shared_language: str = "en"
    """What the member opens for all to see is in this language, unless the server's admins have chosen one."""
    guild_id: int | None = None
    """This is the Discord server that it came from, if any."""
    joined_at: int = 0
    """This says when the member last joined that server."""
    act_by: float = math.inf
    """After this moment on the monotonic clock it may change nothing, since its answer would come too late."""

    def input_locale(self, settings: Settings) -> InputLocale:
        """Return how the member writes, and how the bot writes to them."""
        return input_locale_of(self.language, settings.language_for_member(self.language))


class ContestProgress(NamedTuple):
    """Says which hand of a tournament this is."""

    contest_id: int
    number: int
    hands: int
    next_commitment: str | None = None
    """This is the hash of the next hand's shuffle, while a bet on it is offered."""


@dataclass(slots=True)
class Context(Tx):
    """Holds all that a use case may touch: one casino, inside a transaction.

    What differs by the kind of casino is asked of it here. `ContestContext` gives a contest's answers.
    """

    casino: StoredCasino | None
    """This is the casino as the transaction found it, or None if it is not stored."""
    settings: Settings
    defaults: Settings
    members: MemberCache
    """Change a member from here, and the change is saved with the transaction."""
    new_seed: Callable[[], str]

    @property
    def time_zone(self) -> tzinfo:
        return self.settings.time_zone

    @property
    def home(self) -> "Context":
        """Return the casino that holds the members' wallets, limits and achievements."""
        return self

    @property
    def has_strangers(self) -> bool:
        """Return whether the members come from unrelated chats, so that none may see or hold up another."""
        return self.home.scope == OWN_CASINO_ID

    def ensure_stored(self) -> None:
        """Store the casino, if this is its first use."""
        if self.casino is None:
            casinos.add(self)
            self.casino = casinos.load(self)

    def own_casino(self) -> "Context":
        """Step into the bot's own casino, which may not be stored yet."""
        if self.scope == OWN_CASINO_ID:
            return self
        tx = Tx(self.db, OWN_CASINO_ID, self.now)
        settings, members = self.defaults.for_own_casino(), self.members.of(tx)
        return Context(tx.db, tx.scope, tx.now, casinos.load(tx), settings, self.defaults, members, self.new_seed)

    def check_takes_bet(self, user_id: int) -> None:
        """Refuse a bet for any reason that only this kind of casino has."""

    def count_round(self, user_id: int, net: int) -> None:
        """Count a finished round towards whatever this casino keeps besides statistics."""
        daily_totals.add(self, user_id, self.today, net=net)

    def offers_next_bet(self, user_id: int) -> bool:
        """Return whether a member who has finished a round is offered another."""
        return True

    def progress(self, user_id: int, *, is_round_over: bool) -> ContestProgress | None:
        """Return which hand the member's latest is, if this casino gives each a set number."""
        return None

    @property
    def is_closed(self) -> bool:
        return bool(self.casino and self.casino.closed_by)

    def check_open(self) -> None:
        if self.casino and self.casino.closed_by:
            raise Refusal(_CLOSED[JobKind(self.casino.closed_by)])

    def check_open_to(self, user_id: int) -> None:
        """Refuse while the casino is closed, to everyone or to this member alone."""
        self.check_open()
        if self.has_strangers and jobs.is_deleting(self, user_id):
            raise Refusal(_("Your data is being deleted. Try again shortly."))


def only_reads(use_case: Callable[_P, _T]) -> Callable[_P, _T]:
    """Mark a use case that changes nothing, so that it takes no write lock and no claim, and waits for no commit."""
    READERS.add(use_case)
    return use_case
