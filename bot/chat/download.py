"""A member's data as a file to upload. It can be hundreds of megabytes, so it is packed as it is read."""

import asyncio
import io
import time
import zipfile
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from bot.casino import Refusal, days, jobs
from bot.casino.refusals import NotYet
from bot.chat.pages import Document

COOLDOWN_SECONDS = 5 * days.MINUTE

_NAME = "blackjack-data"
_THREAD = ThreadPoolExecutor(1, "download")  # One for all downloads: together they take half its time at most.


class Downloads:
    def __init__(self) -> None:
        self._allowed_at: dict[tuple[int, int], int] = {}

    def admit(self, guild_id: int, user_id: int, now: int) -> None:
        self._allowed_at = {key: at for key, at in self._allowed_at.items() if now < at <= now + COOLDOWN_SECONDS}
        if allowed_at := self._allowed_at.get((guild_id, user_id)):
            raise NotYet("You asked for your data a moment ago. Ask again", allowed_at)
        self._allowed_at[guild_id, user_id] = now + COOLDOWN_SECONDS


async def pack(pieces: Generator[str, None, None], limit: int) -> Document:
    """As JSON, or zipped if that is over `limit` bytes."""
    loop, slices = asyncio.get_running_loop(), _zip_in_slices(pieces, limit)
    try:
        while (document := await loop.run_in_executor(_THREAD, slices.__next__)) is None:
            pass
        return document
    finally:
        _THREAD.submit(slices.close)


def _zip_in_slices(pieces: Generator[str, None, None], limit: int) -> Generator[Document | None, None, None]:
    """Yields nothing after each slice, and in the end the file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        with closing(pieces), archive.open(f"{_NAME}.json", "w") as file:
            for text in _joined_by_slice(pieces):
                file.write(text.encode())
                _check_fits(packed, limit)
                yield None
        (entry,) = archive.infolist()
        plain = Document(entry.filename, archive.read(entry)) if entry.file_size <= limit else None
    if not plain:
        _check_fits(packed, limit)
    yield plain or Document(f"{_NAME}.zip", packed.getvalue())


def _joined_by_slice(pieces: Iterator[str]) -> Iterator[str]:
    taken, until = [], time.perf_counter() + jobs.SLICE_SECONDS
    for piece in pieces:
        taken.append(piece)
        if time.perf_counter() >= until:
            yield "".join(taken)
            time.sleep(jobs.SLICE_SECONDS)  # Leaves the interpreter lock to the commands.
            taken, until = [], time.perf_counter() + jobs.SLICE_SECONDS
    yield "".join(taken)


def _check_fits(packed: io.BytesIO, limit: int) -> None:
    if packed.getbuffer().nbytes > limit:
        raise Refusal("Your data is more than Discord lets a bot upload. Ask the bot's host for a copy.")
