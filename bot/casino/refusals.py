"""Defines the error by which the casino says no, and why."""

from bot.text.language import ENGLISH
from bot.text.messages import Message
from engine import BlackjackError


class Refusal(BlackjackError):
    """A refusal means that nothing was changed.

    The message names the cause and the way out; `str` gives it in English.
    """

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return ENGLISH.plain(self.message)
