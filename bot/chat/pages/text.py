"""Small pieces of a message's text."""

import re

from bot.casino.refusals import NotYet, WrongChannel
from engine import BlackjackError, Hand

_MARKUP = re.compile(r"[\\*_~`|<>#\[\]]|^-|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
_JOINERS = "\u200c\u200d"  # Persian and emoji need them.
_LINKS = re.compile(r"(@|://|\.gg)", re.IGNORECASE)


def plain(text: str) -> str:
    """Somebody's text, so that it shows as typed: no markdown, mention, timestamp or link."""
    printable = "".join(char for char in text if char.isprintable() or char in _JOINERS)
    return _LINKS.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", _MARKUP.sub(r"\\\g<0>", printable))


def member_name(user_id: int | None, name: str = "") -> str:
    if user_id is None:
        return "A former member"
    return plain(name) or f"<@{user_id}>"


def cards(hand: Hand) -> str:
    return " ".join([f"`{card.face}`" for card in hand.cards])


def percent(share: float, decimals: int = 1) -> str:
    return f"{share:.{decimals}%}".replace("-", "−")


def average(chips: float) -> str:
    """Chips that are a mean, and so need not be whole."""
    return f"{chips:+z,.2f}".replace("-", "−")


def countdown(moment: int) -> str:
    return f"<t:{moment}:R>"


def when(moment: int) -> str:
    return f"{countdown(moment)}, on <t:{moment}:f>"


def refusal(error: BlackjackError) -> str:
    """A refusal may quote its cause, so all of it is made plain."""
    text = plain(str(error))
    if isinstance(error, NotYet):
        return f"{text} {when(error.until)}."
    if isinstance(error, WrongChannel):
        return f"{text} {' or '.join(f'<#{channel}>' for channel in error.channels)}."
    return text
