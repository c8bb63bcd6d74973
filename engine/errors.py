"""Define the errors that the engine raises. Each message names the cause and the way out."""


class BlackjackError(ValueError):
    """Reports a caller's mistake. Every other error of the engine derives from it."""


class ParseError(BlackjackError):
    """Reports text or a value that is not a card, a rule set, a move or a record."""


class EmptyShoe(BlackjackError):
    """Reports that a card was wanted from a shoe that does not hold it."""
