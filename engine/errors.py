"""What the engine refuses. Each message names the cause and the way out."""


class BlackjackError(ValueError):
    """The base of every mistake that a caller can make."""


class ParseError(BlackjackError):
    """Text or a value that is not a card, a rule set, a move or a record."""


class EmptyShoe(BlackjackError):
    """A card was wanted from a shoe that does not hold it."""
