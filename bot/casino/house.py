"""The casino itself: it runs a use case in a transaction, with the server's settings and the time."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from bot.casino.settings import Settings
from bot.store import guilds
from bot.store.database import Connection, Database, Tx
from bot.store.file import snapshot

EVERYWHERE = 0
"""In place of a server's id, for a job that covers them all."""

_P = ParamSpec("_P")
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Request:
    """Who asks, and where. Requests with the same id act once between them."""

    id: int
    guild_id: int
    user_id: int
    name: str = ""
    channels: tuple[int, ...] = ()
    """The channel, and after a thread its parent."""


@dataclass(slots=True)
class Visit(Tx):
    """All that a use case may touch."""

    settings: Settings
    defaults: Settings
    new_seed: Callable[[], str]


def _secret_seed() -> str:
    return secrets.token_hex(32)


class Casino:
    """Use it with `async with`. `defaults` hold on each server until its admins change them."""

    def __init__(
        self,
        path: Path,
        defaults: Settings,
        clock: Callable[[], float] = time.time,
        new_seed: Callable[[], str] = _secret_seed,
    ) -> None:
        self.path = path
        self.clock = clock
        self._defaults = defaults
        self._new_seed = new_seed
        self._settings_from = lru_cache(maxsize=4096)(defaults.overridden)
        self._database = Database(path)

    async def __aenter__(self) -> Self:
        await self._database.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._database.close()

    async def do(
        self,
        use_case: Callable[Concatenate[Visit, Request, _P], _T],
        who: Request,
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Act for a member. A refusal undoes all of it, and a result leaves only after the commit."""
        return await self._database.transact(
            lambda db: use_case(self._visit(db, who.guild_id), who, *args, **kwargs), claim=who.id
        )

    async def tend(
        self, job: Callable[Concatenate[Visit, _P], _T], guild_id: int, /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Act for the house: a deadline, an import, a tidy-up."""
        return await self._database.transact(lambda db: job(self._visit(db, guild_id), *args, **kwargs))

    def _visit(self, db: Connection, guild_id: int) -> Visit:
        visit = Visit(db, guild_id, int(self.clock()), self._defaults, self._defaults, self._new_seed)
        if guild_id != EVERYWHERE:
            changes = guilds.settings(visit)
            if changes is None:
                guilds.add(visit)
            else:
                visit.settings = self._settings_from(changes)
        return visit


@contextmanager
def reading(path: Path, guild_id: int = EVERYWHERE) -> Iterator[Tx]:
    """The casino as it is at this moment, for a long read that holds up no player. It blocks its thread."""
    with snapshot(path) as db:
        yield Tx(db, guild_id, int(time.time()))
