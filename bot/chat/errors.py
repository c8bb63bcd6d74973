"""Decides what a member is told when a command does not go through, and what the log says of it."""

import logging
import secrets
from typing import NamedTuple

from bot.casino.refusals import Refusal
from bot.chat.delivery import CLOSED_THREAD, UNDELIVERED
from bot.errors import AlreadyClaimed, Closed, StoreError
from bot.text.messages import Text, _, raw, sentences
from bot.text.rules import bad_rules, illegal_move
from engine import IllegalMove
from engine.rules import BadRules

log = logging.getLogger(__name__)

ANSWERED_ALREADY, TOO_LATE = 40060, 10062
"""These are Discord's codes for a second response to an interaction, and for one that comes after its three seconds."""
_AUTOMOD = (200000, 200001)
LOCKED_THREAD = _("This thread is locked, so the bot cannot play in it. No chip is lost: use /hand in another channel.")


class Expired(Exception):
    """Discord has told the member that the interaction failed, so it may not act, and cannot be answered."""


class Explanation(NamedTuple):
    """Holds the message for the member, if they get one, and a few words for the log."""

    for_member: Text | None
    for_log: str


def explain(error: Exception, command: str) -> Explanation:
    """Return the explanation of an error. An unexpected one is logged, under an id that the member is given."""
    code = getattr(error, "code", None)
    match error:
        case Refusal():
            return Explanation(error.message, "refused")
        case IllegalMove():
            return Explanation(illegal_move(error), "refused")
        case BadRules():
            return Explanation(bad_rules(error), "refused")
        case AlreadyClaimed():
            return Explanation(None, "a repeat, ignored")
        case Closed():  # The log has had the cause, once.
            told = _("The casino is closed until the bot's host has repaired it. No chips move until then.")
            return Explanation(told, "closed")
        case Expired():
            return Explanation(None, "too late for Discord")
    if code in CLOSED_THREAD:
        return Explanation(LOCKED_THREAD, "refused by a locked thread")
    if code in _AUTOMOD:
        told = _("This server's AutoMod blocked the answer. No chip is lost: use /hand in another chat.")
        return Explanation(told, "refused by AutoMod")
    if code == ANSWERED_ALREADY:
        return Explanation(None, "answered already")
    if isinstance(error, UNDELIVERED) and getattr(error, "status", None) not in (400, 403):
        told = _("Discord did not take the answer, but nothing is lost. /hand shows an open hand, /history the last.")
        return Explanation(None if code == TOO_LATE else told, f"not delivered ({type(error).__name__} {code or ''})")
    error_id = secrets.token_hex(4)
    log.error("Error %s in %s", error_id, command, exc_info=error)
    what = _("The database could not be written.") if isinstance(error, StoreError) else _("Something went wrong.")
    advice = _(
        "No chip is lost: see /hand and /chips. If it goes on, give the host error {id}.", id=raw(f"`{error_id}`")
    )
    return Explanation(sentences(what, advice), f"error {error_id}")
