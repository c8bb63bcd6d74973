"""Defines the ways in which the database can fail a command, for every layer to catch."""


class StoreError(Exception):
    """The database cannot be used now."""


class Unusable(StoreError):
    """The database cannot be used until the host acts, however often the bot is restarted."""


class Closed(Unusable):
    """The file must not be played on until the host has restored it."""


class AlreadyClaimed(Exception):
    """This interaction has been acted on, perhaps by another process."""


class Superseded(StoreError):
    def __str__(self) -> str:
        return "A newer release has upgraded the database, so this one cannot use it. Start the newer one."
