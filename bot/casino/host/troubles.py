"""Keeps in one place whatever stops members from playing or puts data at risk, for the host to hear of."""

from enum import StrEnum


class Trouble(StrEnum):
    COMMANDS_REFUSED = "commands refused"
    NO_ANSWERS = "no answers"


class Troubles:
    """The troubles that this process has now, each with a message that tells the host the cause and the way out."""

    def __init__(self) -> None:
        self.current: dict[Trouble, str] = {}

    def report(self, trouble: Trouble, message: str) -> None:
        self.current[trouble] = message

    def clear(self, trouble: Trouble) -> None:
        self.current.pop(trouble, None)
