"""Why the casino says no. Each message is plain text that names the cause and the way out."""

from engine import BlackjackError


class Refusal(BlackjackError):
    """Nothing was changed."""


class NotYet(Refusal):
    """The message stops short of its moment, which each front end writes in its own way."""

    def __init__(self, message: str, until: int) -> None:
        super().__init__(message)
        self.until = until


class WrongChannel(Refusal):
    """The message stops short of the channels that would do."""

    def __init__(self, channels: tuple[int, ...]) -> None:
        super().__init__("Blackjack is not played in this channel. Go to")
        self.channels = channels
