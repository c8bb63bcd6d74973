"""Runs a use case in a transaction, with the server's settings and the time."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from bot.casino import achievements, contest_casino, days
from bot.casino.achievements import Achievement
from bot.casino.context import READERS, Context, Request
from bot.casino.economy import given_roles
from bot.casino.host.health import Trouble, Troubles
from bot.casino.settings import Settings
from bot.model import ALL_SHARDS, EVERYWHERE, OWN_CASINO_ID, Shards
from bot.store import casinos, guilds, members
from bot.store.database import Connection, Database
from bot.store.members import MemberCache
from bot.store.transaction import Tx
from engine import BlackjackError

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Overdue(BlackjackError):
    """The request's turn came after its `act_by`, so nothing was done. It may ask again with a later one."""


@dataclass(frozen=True, slots=True)
class Outcome(Generic[_T]):
    who: Request
    """This is the request to use if the same interaction asks again."""
    settings: Settings
    """These are the settings as the use case left them."""
    outcome: _T | BlackjackError
    earned: Achievement = achievements.NONE
    """These are the achievements that the member has yet to be told of."""

    def result(self) -> _T:
        if isinstance(self.outcome, BlackjackError):
            raise self.outcome
        return self.outcome


def _secret_seed() -> str:
    return secrets.token_hex(32)


class CasinoRunner:
    """Runs use cases on one database, inside `async with`. `defaults` hold until a server's admins change them."""

    def __init__(
        self,
        path: Path,
        defaults: Settings,
        clock: Callable[[], float] = time.time,
        new_seed: Callable[[], str] = _secret_seed,
        shards: Shards = ALL_SHARDS,
    ) -> None:
        self.path = path
        self.shards = shards
        self.clock = clock
        self.troubles = Troubles(path, clock)
        self.database = Database(path, partial(self.troubles.report, Trouble.DATABASE_CLOSED))
        self.defaults = defaults
        self._own_settings = defaults.for_own_casino()
        self._new_seed = new_seed
        self._settings_from = lru_cache(maxsize=4096)(defaults.overridden)

    async def __aenter__(self) -> Self:
        await self.database.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.database.close()
        self.troubles.withdraw()

    async def answer(
        self,
        use_case: Callable[Concatenate[Context, Request, _P], _T],
        who: Request,
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> Outcome[_T]:
        """Act for a member. A refusal undoes all of it, and a result leaves only after the commit."""
        writes = use_case not in READERS
        next_time = replace(who, is_claimed=True) if writes else who

        def work(db: Connection) -> Outcome[_T]:
            with self.context(db, who.casino_id) as ctx:
                try:
                    if writes and time.monotonic() > who.act_by:
                        raise Overdue
                    _admit(ctx, who, writes)
                    member = ctx.members.get(who.user_id)
                    if member.has_left or member.has_rejoined(who.joined_at):
                        raise _Returned
                    if who.contest_id:
                        ctx = contest_casino.as_entrant(ctx, who.contest_id, who.user_id)
                    result = use_case(ctx, who, *args, **kwargs)
                except BlackjackError as refusal:
                    raise _Undo(Outcome(next_time, ctx.settings, refusal)) from None
                earned = achievements.take_untold(ctx, who.user_id) if writes else achievements.NONE
            return Outcome(next_time, ctx.settings, result, earned)

        try:
            if writes:
                return await self.database.write(work, claim=None if who.is_claimed else who.id)
            return await self.database.read(work)
        except _Undo as undo:
            return undo.answer
        except _Returned:  # Use is presence, also if the use case only reads or will refuse.
            await self.run(_mark_present, who.casino_id, who)
            return await self.answer(use_case, next_time, *args, **kwargs)

    async def run(
        self,
        use_case: Callable[Concatenate[Context, _P], _T],
        scope: int | None,
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Act with no member asking: a deadline, a slice of a job, a tidy-up."""

        def work(db: Connection) -> _T:
            with self.context(db, scope) as ctx:
                return use_case(ctx, *args, **kwargs)

        return await (self.database.read(work) if use_case in READERS else self.database.write(work))

    @contextmanager
    def context(self, db: Connection, scope: int | None) -> Iterator[Context]:
        """Give a use case's context inside the transaction that is open on `db`, and then save its changed members."""
        tx = Tx(db, scope, int(self.clock()))
        casino = None if scope is EVERYWHERE else casinos.load(tx)
        if scope == OWN_CASINO_ID:
            settings = self._own_settings
        else:
            settings = self._settings_from(casino.changed_settings) if casino else self.defaults
        ctx = Context(db, scope, tx.now, casino, settings, self.defaults, MemberCache(tx), self._new_seed)
        ctx.shards = self.shards
        yield ctx
        ctx.members.save_changes()


def _admit(ctx: Context, who: Request, writes: bool) -> None:
    ctx.check_open_to(who.user_id)
    if ctx.casino and ctx.casino.is_left:
        raise _Returned
    if writes:
        ctx.ensure_stored()
    if ctx.has_strangers and writes:
        ctx.members.get(who.user_id).used_at = ctx.now - ctx.now % days.DAY


def _mark_present(ctx: Context, who: Request) -> None:
    guilds.mark_present(ctx, ctx.casino_id)
    members.mark_present(ctx, who.user_id)
    given_roles.give_back(ctx, who.user_id, who.joined_at)


class _Undo(Exception):
    """Rolls a refused use case back, and carries its answer out."""

    def __init__(self, answer: Outcome[Any]) -> None:
        self.answer = answer


class _Returned(Exception):
    """A server or a member that was thought gone has used the bot."""
