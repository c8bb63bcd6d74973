"""A member's past rounds."""

from dataclasses import dataclass
from itertools import islice

from bot.casino.house import Request, Visit, only_reads
from bot.casino.refusals import Refusal
from bot.casino.scenes import Scene
from bot.store import rounds
from engine import replay
from engine.record import steps

PAGE = 8


@dataclass(frozen=True, slots=True)
class Page:
    """Newest first. `newer` and `older` are what to pass for those pages, if there are any."""

    scenes: tuple[Scene, ...]
    newer: int | None
    older: int | None


@dataclass(frozen=True, slots=True)
class Step:
    scene: Scene
    moves: int
    """How many the whole round has."""


@only_reads
def page(visit: Visit, who: Request, mark: int = 0) -> Page:
    """The newest rounds, or those older than a positive `mark`, or those newer than a negative one."""
    if mark < 0:
        found = rounds.finished(visit, who.user_id, PAGE, after=-mark)[::-1]
    else:
        found = rounds.finished(visit, who.user_id, PAGE, before=mark or rounds.NEWEST)
    if not found:
        raise Refusal("You have no finished rounds here. Play one with /bet.")
    first, last = found[0][0], found[-1][0]
    loaded = filter(None, (rounds.load(visit, round_id) for _, round_id in found))
    return Page(
        tuple(Scene.of(stored, replay(stored.record())) for stored in loaded),
        -first if rounds.finished(visit, who.user_id, 1, after=first) else None,
        last if rounds.finished(visit, who.user_id, 1, before=last) else None,
    )


@only_reads
def step(visit: Visit, who: Request, round_id: int, moves: int) -> Step:
    """One of the member's finished rounds, as it stood after this many moves."""
    stored = rounds.load(visit, round_id)
    if stored is None or stored.ended_at is None or stored.seat_of(who.user_id) is None:
        raise Refusal("That round is not in your history. Use /history again.")
    *_, played = islice(steps(stored.record()), moves + 1)
    return Step(Scene.of(stored, played), len(stored.moves))
