"""Finding a time zone by what people call it."""

import pytest

from bot.casino.time_zones import search


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("India", "Asia/Kolkata"),
        ("IST", "Asia/Kolkata"),
        ("Calcutta", "Asia/Kolkata"),
        ("MSK", "Europe/Moscow"),
        ("Москва", "Europe/Moscow"),
        ("São Paulo", "America/Sao_Paulo"),
        ("sao paulo", "America/Sao_Paulo"),
        ("Brasil", "America/Sao_Paulo"),
        ("EST", "America/New_York"),
        ("new y", "America/New_York"),
        ("MST", "America/Denver"),
        ("UK", "Europe/London"),
        ("España", "Europe/Madrid"),
        ("Portugal", "Europe/Lisbon"),
        ("osterreich", "Europe/Vienna"),
        ("GMT", "UTC"),
        ("Etc/GMT+9", "Etc/GMT+9"),
    ],
)
def test_the_likeliest_zone_comes_first(typed, zone):
    assert str(search(typed)[0]) == zone


@pytest.mark.parametrize("typed", ["Atlantis", "UTC+15", "../etc/passwd"])
def test_what_is_no_place_finds_nothing(typed):
    assert search(typed) == []
