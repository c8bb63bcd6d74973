"""What each setting makes of the words for "none" and for "no limit"."""

import pytest

from bot.casino.refusals import Refusal
from bot.casino.settings import Settings

REFUSED = None
WORDS = ("off", "none", "0", "unlimited", "No limit")
MEANINGS = {
    "min_bet": ("1", "1", REFUSED, "1", "1"),
    "max_bet": ("off", "off", REFUSED, "off", "off"),
    "starting_chips": ("0", "0", "0", REFUSED, REFUSED),
    "daily_bonus": ("off", "off", "off", REFUSED, REFUSED),
    "rounds_per_day": ("off", REFUSED, REFUSED, "off", "off"),
    "channels": (REFUSED, REFUSED, REFUSED, "all", "all"),
    "gifts": ("off", "off", "off", "unlimited", "unlimited"),
    "min_account_age": ("off", "off", "off", "off", "off"),
    "announcements": ("off", "off", REFUSED, REFUSED, REFUSED),
    "disabled_commands": (REFUSED, "none", REFUSED, REFUSED, REFUSED),
    "champion_role": ("off", "off", REFUSED, REFUSED, REFUSED),
}


def meaning(name, word):
    try:
        return Settings().changed(name, word).text(name)
    except Refusal:
        return REFUSED


@pytest.mark.parametrize("name", MEANINGS)
def test_a_word_does_what_was_meant_or_is_refused(name):
    assert tuple(meaning(name, word) for word in WORDS) == MEANINGS[name]


@pytest.mark.parametrize("name", MEANINGS)
def test_what_is_stored_for_a_word_reads_back(name):
    for stored in filter(None, MEANINGS[name]):
        assert meaning(name, stored) == stored
