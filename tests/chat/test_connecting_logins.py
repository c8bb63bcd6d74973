"""Discord resets a token that identifies more than 1,000 times in a day, and each shard identifies."""

import discord
import pytest

from bot.chat.connecting import login_delay
from tests.harness import DAY


@pytest.mark.parametrize("shards", [1, 2, 3, 10, 16, 40])
def test_a_bot_that_crashes_all_day_never_uses_up_its_logins(shards):
    remaining, now = 1000, 0
    while now < DAY:
        limits = {"total": 1000, "remaining": remaining, "reset_after": (DAY - now) * 1000, "max_concurrency": 1}
        now += login_delay(discord.SessionStartLimits(**limits), shards) + 1
        remaining -= shards if now < DAY else 0
        assert remaining > 0
