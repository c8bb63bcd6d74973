"""What a use case is given: the transaction that it runs in, and who asks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.store.contests import Contest
from bot.store.guilds import Guild
from bot.store.jobs import JobKind
from bot.store.members import MemberCache
from bot.store.transaction import EVERYWHERE, Tx
from bot.text.input_locale import InputLocale, input_locale_of
from bot.text.messages import _

__all__ = ["EVERYWHERE"]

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
    """Who asks, and where. Requests with the same id act once between them."""

    id: int
    guild_id: int
    user_id: int
    name: str = ""
    channels: tuple[int, ...] = ()
    """The channel, and after a thread its parent."""
    is_claimed: bool = False
    """Whether this id has acted already, and may go on."""
    contest_id: int = 0
    """The contest that it plays in, if it is not the wallet."""
    language: str = "en"
    """That of the member's Discord."""
    shared_language: str = "en"
    """For what the member opens for all to see, unless the server's admins have chosen one."""
    act_by: float = math.inf
    """The moment, on the monotonic clock, after which it may change nothing, since its answer would come too late."""

    def spelling(self, settings: Settings) -> InputLocale:
        """How the member writes, and how the bot writes to them."""
        return input_locale_of(self.language, settings.language_for_member(self.language))


@dataclass(slots=True)
class Context(Tx):
    """All that a use case may touch."""

    guild: Guild | None
    """As the transaction found it. None for a server that is not stored."""
    settings: Settings
    defaults: Settings
    members: MemberCache
    """Change a member from here, and the change is saved with the transaction."""
    new_seed: Callable[[], str]
    purse: "Purse | None" = None
    """Inside a contest. `guild_id`, the settings and the members are then the contest's."""

    @property
    def server(self) -> "Context":
        return self.purse.server if self.purse else self

    @property
    def is_closed(self) -> bool:
        return bool(self.guild and self.guild.closed_by)

    def check_open(self) -> None:
        if self.guild and self.guild.closed_by:
            raise Refusal(_CLOSED[JobKind(self.guild.closed_by)])


@dataclass(frozen=True, slots=True)
class Purse:
    contest: Contest
    server: Context


def only_reads(use_case: Callable[_P, _T]) -> Callable[_P, _T]:
    """Such a use case takes no write lock and no claim, and waits for no commit."""
    READERS.add(use_case)
    return use_case
