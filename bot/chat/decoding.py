"""Decodes the JSON that Discord sends, and repairs broken emoji and hidden voice channels before discord.py sees it."""

import json
import re
from typing import Any

import discord

from bot.chat import internals

_SURROGATE = re.compile(r"\\u[dD]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone>\\ud[89a-f]..)", re.IGNORECASE)
_VOICE_TYPES = (discord.ChannelType.voice.value, discord.ChannelType.stage_voice.value)


def install() -> None:
    """Make discord.py decode with `decode`, in the whole process."""
    internals.replace_json_decoder(decode)


def decode(text: str) -> Any:
    r"""Return the value of JSON from Discord, with U+FFFD in place of each lone surrogate.

    Half of an emoji is no character, and can be neither stored nor hashed. A client can leave one by cutting a text.

    >>> decode(r'["\ud83c\udccf", "\ud83c"]') == ["\N{PLAYING CARD BLACK JOKER}", "\N{REPLACEMENT CHARACTER}"]
    True
    """
    if _SURROGATE.search(text):  # Few texts have any, and this search is much the quicker.
        text = _ESCAPE.sub(lambda found: "\ufffd" if found["lone"] else found[0], text)
    return json.loads(text, object_hook=_complete_voice_channel if "___hidden___" in text else None)


def _complete_voice_channel(found: dict[str, Any]) -> dict[str, Any]:
    """Add the fields that Discord may leave out of a hidden channel. Without them, discord.py drops the connection."""
    if "position" in found and found.get("type") in _VOICE_TYPES:
        return {"bitrate": 0, "user_limit": 0} | found
    return found
