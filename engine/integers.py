"""Read whole numbers, whether they come from Python, from NumPy or as text."""

import re
from numbers import Integral, Real
from typing import TypeGuard

from engine.errors import ParseError
from engine.text import quote

_WRITTEN = re.compile(
    r"(?P<digits>[-+]?(?:[0-9]{1,30}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,9}))(?:[eE](?P<zeros>[0-9]{1,2}))?"
)


def is_whole(value: object) -> TypeGuard[int]:
    """Say whether a value is an integer. NumPy's integers count, and True does not."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def as_whole(value: object) -> int | None:
    """Return an integer or a float like 1e6 as a plain int, and anything else as None."""
    if is_whole(value):  # A NumPy integer would overflow in a product.
        return int(value)
    if isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer():
        return int(float(value))
    return None


def parse_whole(text: str) -> int | None:
    """Return the number in text like 1000000, 1,000,000, 1_000_000 or 1e6, or None if it is no whole number."""
    match = _WRITTEN.fullmatch(text.strip())
    return int(re.sub("[,_ ]", "", match["digits"]) + "0" * int(match["zeros"] or 0)) if match else None


def read_whole(what: str, value: object, least: int, most: int) -> int:
    """Return a number as an int, or refuse one that is not whole or is out of range. `what` names it in the error."""
    number = as_whole(value)
    if number is None or not least <= number <= most:
        given = f"the text {quote(value)}" if isinstance(value, str) else quote(value)
        raise ParseError(f"{what} cannot be {given}. Give a whole number from {least:,} to {most:,}.")
    return number
