"""Makes the file of a member's data for /privacy. It can be hundreds of megabytes, so it is zipped as it is read."""

import asyncio
import io
import time
import zipfile
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bot.casino import days, jobs
from bot.casino.context import Request
from bot.casino.members.download import member_json
from bot.casino.members.everywhere import servers_of
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.snapshot import reading
from bot.chat.pages.page import Document
from bot.model import OWN_CASINO_ID
from bot.text.formats import when
from bot.text.messages import _

COOLDOWN_SECONDS = 5 * days.MINUTE

_NAME = "blackjack-data"
_THREAD = ThreadPoolExecutor(1, "download")  # One for all downloads: together they take half its time at most.


class Downloads:
    """Makes members' files one at a time, and makes each member wait before asking again."""

    def __init__(self) -> None:
        self._allowed_at: dict[tuple[int, int], int] = {}

    async def pack(self, casino: CasinoRunner, who: Request, limit: int) -> Document:
        """Return the member's data as JSON, or zipped if that is over `limit` bytes."""
        self._start_cooldown((who.casino_id, who.user_id), int(casino.clock()))
        loop, slices = asyncio.get_running_loop(), _zip_in_slices(casino.path, who, limit)
        try:
            while (document := await loop.run_in_executor(_THREAD, slices.__next__)) is None:
                pass
            return document
        finally:
            _THREAD.submit(slices.close)

    def _start_cooldown(self, member: tuple[int, int], now: int) -> None:
        self._allowed_at = {key: at for key, at in self._allowed_at.items() if now < at <= now + COOLDOWN_SECONDS}
        if allowed_at := self._allowed_at.get(member):
            raise Refusal(_("You asked for your data a moment ago. Ask again {when}.", when=when(allowed_at)))
        self._allowed_at[member] = now + COOLDOWN_SECONDS


def _zip_in_slices(path: Path, who: Request, limit: int) -> Generator[Document | None, None, None]:
    """Zip the member's data, yielding None after each short slice of the work, and at last the file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(f"{_NAME}.json", "w") as file:
            for text in _joined_by_slice(_pieces(path, who)):
                file.write(text.encode())
                _check_fits(packed, limit, who)
                yield None
        (entry,) = archive.infolist()
        plain = Document(entry.filename, archive.read(entry)) if entry.file_size <= limit else None
    if not plain:
        _check_fits(packed, limit, who)
    yield plain or Document(f"{_NAME}.zip", packed.getvalue())


def _pieces(path: Path, who: Request) -> Iterator[str]:
    """Yield the text of the member's data on one server, or from the bot's own casino that of all their casinos."""
    with reading(path, who.casino_id) as tx:
        if who.casino_id != OWN_CASINO_ID:
            yield from member_json(tx, who.user_id)
            return
        server_ids = servers_of(tx, who.user_id)
        yield '{"anywhere": '
        yield from member_json(tx, who.user_id)
    yield ', "servers": ['
    for index, casino_id in enumerate(server_ids):
        yield ", " if index else ""
        with reading(path, casino_id) as tx:
            yield from member_json(tx, who.user_id)
    yield "]}\n"


def _joined_by_slice(pieces: Iterator[str]) -> Iterator[str]:
    """Yield the text that each slice of time produces, and rest for as long between slices."""
    taken, until = [], time.perf_counter() + jobs.SLICE_SECONDS
    for piece in pieces:
        taken.append(piece)
        if time.perf_counter() >= until:
            yield "".join(taken)
            time.sleep(jobs.SLICE_SECONDS)  # Leaves the interpreter lock to the commands.
            taken, until = [], time.perf_counter() + jobs.SLICE_SECONDS
    yield "".join(taken)


def _check_fits(packed: io.BytesIO, limit: int, who: Request) -> None:
    if packed.getbuffer().nbytes > limit:
        raise Refusal(
            _(
                "Your data is more than Discord lets a bot upload. Ask the bot's host for a copy, which they make "
                "with `blackjack export --guild {server} --member {member}`.",
                server="anywhere" if who.casino_id == OWN_CASINO_ID else str(who.casino_id),
                member=str(who.user_id),
            )
        )
