"""Shuffle in a way that anyone can redo. It is part of the stored format: docs/fairness.md specifies it."""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from engine.errors import ParseError
from engine.integers import is_whole

_T = TypeVar("_T")
_WORDS = 2**32
_MAX_SEED_BYTES = 64


@dataclass(frozen=True, slots=True)
class Seeds:
    """Holds the host's secret and the player's public text. Together they fix a shoe's order."""

    server: str = field(repr=False)
    player: str = ""

    @staticmethod
    def of(server: str | int, player: str | int) -> "Seeds":
        """Return the seeds, each given as text or as a whole number."""
        return Seeds(_read_seed(server), _read_seed(player))


def commitment(server_seed: str | int) -> str:
    """Return the SHA-256 that the host shows in place of a seed that is still secret."""
    key = _utf8(_read_seed(server_seed))
    if len(key) > _MAX_SEED_BYTES:  # HMAC replaces a longer key with its SHA-256, which is the commitment itself.
        raise ParseError(
            f"The commitment of a server seed over {_MAX_SEED_BYTES} bytes gives the shuffle away. Use a shorter seed."
        )
    return hashlib.sha256(key).hexdigest()


def shuffle(items: Sequence[_T], seeds: Seeds, label: str) -> tuple[_T, ...]:
    """Return the items shuffled by Fisher–Yates, from the top down. Each label gives another order."""
    order = list(items)
    words = _words(seeds, label)
    for place in range(len(order) - 1):
        choices = len(order) - place
        word = next(words)
        while word >= _WORDS - _WORDS % choices:  # The uneven tail would favour the first cards.
            word = next(words)
        other = place + word % choices
        order[place], order[other] = order[other], order[place]
    return tuple(order)


def _words(seeds: Seeds, label: str) -> Iterator[int]:
    """Yield the endless 32-bit random numbers of these seeds and this label."""
    key = _utf8(seeds.server)
    for block in count():
        yield from struct.unpack(">8I", hmac.digest(key, _utf8(f"{label}:{block}:{seeds.player}"), "sha256"))


def _read_seed(seed: object) -> str:
    """Return a seed as text. A number stands for its digits."""
    if not (isinstance(seed, str) or is_whole(seed)):
        raise ParseError(f"A seed is text or a whole number, not {type(seed).__name__}.")
    return str(seed)


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
