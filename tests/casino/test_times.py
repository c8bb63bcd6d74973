"""Lengths of time are read as people type them."""

import pytest

from bot.casino.days import read_duration
from bot.casino.members import privacy
from bot.casino.refusals import Refusal
from tests.harness import ANN, DAY, HOUR


@pytest.mark.parametrize(
    ("text", "length"),
    [("30 min", 1800), ("12H", 12 * HOUR), ("1 week, 2 days", 9 * DAY), ("1d12h", 36 * HOUR), ("a year", 365 * DAY)],
)
def test_a_duration_reads(text, length):
    assert read_duration(text) == length


@pytest.mark.parametrize("text", ["", "5", "3m", "-1d", "0 days", "366 days", "1.5 days", "for ever", "1d " * 2000])
async def test_a_bad_duration_is_refused(floor, text):
    with pytest.raises(Refusal):
        await floor.do(ANN, privacy.propose, text)
