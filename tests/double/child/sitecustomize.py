"""Runs as a child's Python starts, and points its discord.py at the double."""

import os
import sys
from contextlib import suppress

try:
    from double_redirect import ADDRESS_VARIABLE, redirects

    for change in redirects(os.environ[ADDRESS_VARIABLE]):
        setattr(*change)
except BaseException as error:
    # Python would only print the error and go on, with discord.py still aimed at Discord.
    print(f"Cannot point discord.py at the double: {error!r}", file=sys.stderr, flush=True)
    os._exit(70)

with suppress(ImportError):  # A benchmark can run an older checkout.
    from bot.chat import double_taps

    double_taps.DOUBLE_TAP_SECONDS = 0  # The double's members tap faster than any person.

if os.environ.get("BLACKJACK_SHARDS"):
    from bot.casino.host import logins

    logins.TURN_SECONDS = 0  # As in `identify_at_once`.
