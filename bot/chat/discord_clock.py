"""Tells the time by Discord's clock, by which an interaction runs out. The host's may be wrong by days."""

import time

import discord

_DRIFT = 1e-4
"""How much faster than Discord's the host's clock is taken to run, so that the estimate errs on the early side."""
_LARGEST_CORRECTION = 1.5
"""An id that is further ahead than this shows that the machine's clocks stood still, as when it was suspended."""


class DiscordClock:
    """Remembers the latest time that Discord has shown, and counts the seconds since.

    Each answer's Date header gives that time to within a second, and each interaction's id gives it more finely. Both
    are a little old when they arrive, so the estimate is never ahead, and a fresh interaction never looks late.
    """

    def __init__(self) -> None:
        self._set(0.0)  # Until Discord has answered, every age is in doubt.

    def now(self) -> float:
        """Return the seconds since 1970. The wall clock counts too, since the monotonic one stops in a suspend."""
        elapsed = max(time.monotonic() - self._monotonic, time.time() - self._wall)
        return self._shown + elapsed * (1 - _DRIFT)

    def note_answer(self, date: float, round_trip: float) -> None:
        """Correct the estimate if it disagrees with the Date of an answer, which is rounded down to a second."""
        if not date <= self.now() <= date + 1 + round_trip:
            self._set(date)

    def age_of(self, interaction_id: int) -> float | None:
        """Return the seconds since Discord made the interaction, or None if they are in doubt."""
        made_at = discord.utils.snowflake_time(interaction_id).timestamp()
        age = self.now() - made_at
        if age < -_LARGEST_CORRECTION:
            return None
        if age < 0:
            self._set(made_at)
        return max(age, 0.0)

    def _set(self, shown: float) -> None:
        self._shown, self._monotonic, self._wall = shown, time.monotonic(), time.time()
