"""Times and lengths of time, as people type them."""

from zoneinfo import ZoneInfo

import pytest

from bot.casino.members import privacy
from bot.casino.refusals import Refusal
from bot.casino.times import parse_time
from tests.harness import ANN, DAY, HOUR, seconds

BERLIN = ZoneInfo("Europe/Berlin")
NOW = seconds("2026-12-30T12:00+01:00")  # A Wednesday.


@pytest.mark.parametrize(
    ("text", "length"),
    [("30 min", 1800), ("12H", 12 * HOUR), ("1 week, 2 days", 9 * DAY), ("1d12h", 36 * HOUR), ("a year", 365 * DAY)],
)
def test_a_duration_reads(text, length):
    assert parse_time(text, NOW, BERLIN, ("en",)) == NOW + length


@pytest.mark.parametrize(
    ("code", "text", "meant"),
    [
        ("en", "2h45m", "2026-12-30T14:45"),
        ("en", "45m", "2026-12-30T12:45"),
        ("en", "1 day and 6 hours", "2026-12-31T18:00"),
        ("en", "2027-01-03", "2027-01-03T00:00"),
        ("en", "2027-01-03T20:15", "2027-01-03T20:15"),
        ("en", "Sunday 8pm", "2027-01-03T20:00"),
        ("en", "on wed at 9:30 a.m.", "2027-01-06T09:30"),
        ("en", "12am", "2026-12-31T00:00"),
        ("en", "Jan 3rd, 12pm", "2027-01-03T12:00"),
        ("en", "<t:1799002800:F>", "2027-01-03T20:00"),
        ("de", "Sonntag um 20 Uhr", "2027-01-03T20:00"),
        ("de", "3.1.2027 20:00", "2027-01-03T20:00"),
        ("de", "morgen 8:00", "2026-12-31T08:00"),
        ("fr", "dimanche à 20h30", "2027-01-03T20:30"),
        ("fr", "dans 2 jours", "2027-01-01T12:00"),
        ("pt-BR", "sexta às 20h", "2027-01-01T20:00"),
        ("es", "el 3 de enero a las 20:00", "2027-01-03T20:00"),
        ("ru", "в пятницу в 20:00", "2027-01-01T20:00"),
    ],
)
def test_a_time_is_read_in_the_servers_zone_and_the_members_language(code, text, meant):
    assert parse_time(text, NOW, BERLIN, (code,)) == seconds(f"{meant}+01:00")


@pytest.mark.parametrize("text", ["Sunday 8", "3/1/2027", "2h45", "next Sunday", "2027-02-30", "25:00", "13pm", "at"])
def test_an_ambiguous_or_impossible_time_is_refused(text):
    with pytest.raises(Refusal, match="not a time"):
        parse_time(text, NOW, BERLIN, ("en",))


@pytest.mark.parametrize("text", ["", "5", "-1d", "0 days", "366 days", "1.5 days", "for ever", "1d " * 2000])
async def test_a_bad_duration_is_refused(floor, text):
    with pytest.raises(Refusal):
        await floor.do(ANN, privacy.propose, text)
