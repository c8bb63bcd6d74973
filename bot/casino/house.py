"""The casino itself: it runs a use case in a transaction, with the server's settings and the time."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.store import guilds
from bot.store.database import Connection, Database
from bot.store.guilds import Guild
from bot.store.jobs import Kind
from bot.store.transaction import EVERYWHERE, Tx
from engine import BlackjackError

__all__ = ["EVERYWHERE"]

_P = ParamSpec("_P")
_T = TypeVar("_T")

_READERS: set[object] = set()
_CLOSED = {
    Kind.SEASON: "The casino is closed for a moment, while a new season begins. Try again shortly.",
    Kind.IMPORT: "The casino is closed for a moment, while balances are imported. Try again shortly.",
    Kind.DELETE_MEMBER: "The casino is closed for a moment, while a member's data is deleted. Try again shortly.",
    Kind.DELETE_SERVER: "The casino is closed for a moment, while its old data is deleted. Try again shortly.",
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


@dataclass(slots=True)
class Visit(Tx):
    """All that a use case may touch."""

    settings: Settings
    defaults: Settings
    new_seed: Callable[[], str]
    guild: Guild | None = None
    """As the transaction found it. None for a server that is not stored."""

    @property
    def is_closed(self) -> bool:
        return bool(self.guild and self.guild.closed_by)

    def check_open(self) -> None:
        if self.guild and self.guild.closed_by:
            raise Refusal(_CLOSED[Kind(self.guild.closed_by)])


@dataclass(frozen=True, slots=True)
class Answer(Generic[_T]):
    who: Request
    """What to ask as, if the same interaction asks again."""
    settings: Settings
    """As the use case left them."""
    outcome: _T | BlackjackError

    def result(self) -> _T:
        if isinstance(self.outcome, BlackjackError):
            raise self.outcome
        return self.outcome


def only_reads(use_case: Callable[_P, _T]) -> Callable[_P, _T]:
    """Such a use case takes no write lock and no claim, and waits for no commit."""
    _READERS.add(use_case)
    return use_case


def secret_seed() -> str:
    return secrets.token_hex(32)


class Casino:
    """Use it with `async with`. `defaults` hold on each server until its admins change them."""

    def __init__(
        self,
        path: Path,
        defaults: Settings,
        clock: Callable[[], float] = time.time,
        new_seed: Callable[[], str] = secret_seed,
    ) -> None:
        self.path = path
        self.clock = clock
        self.database = Database(path)
        self._defaults = defaults
        self._new_seed = new_seed
        self._settings_from = lru_cache(maxsize=4096)(defaults.overridden)

    async def __aenter__(self) -> Self:
        await self.database.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.database.close()

    async def answer(
        self,
        use_case: Callable[Concatenate[Visit, Request, _P], _T],
        who: Request,
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> Answer[_T]:
        """Act for a member. A refusal undoes all of it, and a result leaves only after the commit."""
        writes = use_case not in _READERS
        next_time = replace(who, is_claimed=True) if writes else who

        def work(db: Connection) -> Answer[_T]:
            visit = self._visit(db, who.guild_id)
            try:
                visit.check_open()
                if visit.guild and visit.guild.is_left:
                    raise _Returned
                if visit.guild is None and writes:
                    guilds.add(visit)
                return Answer(next_time, visit.settings, use_case(visit, who, *args, **kwargs))
            except BlackjackError as refusal:
                raise _Undo(Answer(next_time, visit.settings, refusal)) from None

        try:
            if writes:
                return await self.database.write(work, claim=None if who.is_claimed else who.id)
            return await self.database.read(work)
        except _Undo as undo:
            return undo.answer
        except _Returned:  # Use is presence, also if the use case only reads or will refuse.
            await self.tend(guilds.mark_present, who.guild_id, who.guild_id)
            return await self.answer(use_case, next_time, *args, **kwargs)

    async def tend(
        self, job: Callable[Concatenate[Visit, _P], _T], guild_id: int, /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Act for the house: a deadline, an import, a tidy-up."""
        run = self.database.read if job in _READERS else self.database.write
        return await run(lambda db: job(self._visit(db, guild_id), *args, **kwargs))

    def _visit(self, db: Connection, guild_id: int) -> Visit:
        visit = Visit(db, guild_id, int(self.clock()), self._defaults, self._defaults, self._new_seed)
        if guild_id != EVERYWHERE and (guild := guilds.load(visit)):
            visit.guild, visit.settings = guild, self._settings_from(guild.changed_settings)
        return visit


class _Undo(Exception):
    """Rolls a refused use case back, and carries its answer out."""

    def __init__(self, answer: Answer[Any]) -> None:
        self.answer = answer


class _Returned(Exception):
    """A server that was thought gone has used the bot."""
