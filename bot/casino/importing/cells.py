"""Reads ids and amounts as other programs write them, and notices ids that those programs have rounded."""

import math
import re
from collections.abc import Callable, Collection
from decimal import Decimal
from fractions import Fraction

from bot.casino.amounts import CEILING, read_chips
from bot.casino.refusals import Refusal
from bot.casino.setting_readers import read_id
from bot.text.messages import Message, _
from engine.text import quote

RICHEST = 10 * CEILING  # A payout can pass the ceiling, and an export must read back.

_ENDLESS = 10**400
_JSON_NUMBER = re.compile(r"\d{1,400}(\.\d{1,400})?([eE][-+]?\d{1,3})?", re.ASCII)
# Three digits after a lone mark may be thousands.
_FRACTION = re.compile(r"\d{1,40}([.,]\d\d?|\.\d{4,40})|\d{1,3}([,. '’])\d{3}(\2\d{3}){0,11}(?!\2)[.,]\d{1,40}")
_CURRENCY = r"(?:(?:[A-Z]{1,2}\$|[$£¥\u20a0-\u20bf\U0001f300-\U0001faff]|USD|EUR|GBP|BRL|RUB|CHF|kr|zł|руб)\.? ?)?"
_MONEY = re.compile(rf"([-−(]?) ?{_CURRENCY}([-−(]?)(\d.*?) ?{_CURRENCY}(?:coins?|credits?|points?)?(\)?)")

# How JavaScript, a column of floats and a spreadsheet write an id, each with the chance that it leaves one unchanged.
_ROUNDINGS: list[tuple[Callable[[int], int], Callable[[int], float]]] = [
    (lambda id_: int(Decimal(repr(float(id_)))), lambda id_: 1 / math.ulp(id_)),
    (lambda id_: int(float(id_)), lambda id_: 1 / math.ulp(id_)),
    (lambda id_: round(id_, 15 - len(str(id_))), lambda id_: 0.1 ** (len(str(id_)) - 15)),
]
_MOST_IDS_TESTED = 100_000


class JsonFloat(str):
    """Keeps a JSON number as it was written. Its point is surely a decimal point."""

    __slots__ = ()


def read_discord_id(text: str) -> int:
    found = read_id(text.strip("='\"<@!> "))  # Also as a mention, or guarded from a spreadsheet.
    if found is None and re.fullmatch(r"[\d.,]+e\+?\d+|[\d,]+[.,]\d+", text[:100], re.IGNORECASE):
        raise Refusal(_("A spreadsheet has ruined the id {text}. Export again, with ids as text.", text=quote(text)))
    if found is None:
        raise Refusal(_("{text} is not a Discord id. Use the number from Copy User ID.", text=quote(text)))
    return found


def rounded_forms(id_: int) -> set[str]:
    """Return what an id turns into when it is rounded, or cut at 15 digits."""
    cut = str(id_)[:15].ljust(len(str(id_)), "0")
    return {cut, *(str(rounding(id_)) for rounding, _chance in _ROUNDINGS)} - {str(id_)}


def find_rounded(ids: list[int]) -> int | None:
    """Return one of the ids, if more of them look rounded than chance explains. Any one real id may look so."""
    ids = [id_ for id_ in ids[:: len(ids) // _MOST_IDS_TESTED + 1] if id_ > 2**54]
    for rounding, chance in _ROUNDINGS:
        # A real id ends in a counter of 12 bits, which is often 0. A float holds such an id exactly.
        tested = [id_ for id_ in ids if id_ % 4096 or rounding(id_) != id_ or id_ % 10**6 == 0]
        suspects = [id_ for id_ in tested if rounding(id_) == id_]
        count, others, expected = len(suspects), len(tested) - len(suspects), sum(map(chance, tested))
        if count > expected:
            # Chernoff's bound on the logarithm of the chance of so many.
            log_chance = count * math.log(expected / count)
            log_chance += others and others * math.log((len(tested) - expected) / others)
            if log_chance < math.log(0.02 if count >= others else 0.001):
                return suspects[0]
    return None


def add_up(amounts: Collection[str]) -> int | Fraction:
    """Return the sum of a row's amounts, of which one at least is not empty. Cash may be in debt to the bank."""
    return sum([_read_amount(amount) for amount in [each for each in amounts if each] or [""]])


def into_range(total: int | Fraction, amounts: list[str]) -> tuple[int, Message | None]:
    """Return the balance that a wallet can hold for the sum of these amounts, and what was wrong with the sum."""
    if 0 <= total <= RICHEST and total.denominator == 1:
        return int(total), None
    text = " + ".join(map(quote, amounts[:3]))
    if total < 0:
        return 0, _("{text} is negative.", text=text)
    if total > RICHEST:
        return CEILING, _("{text} is over the ceiling of {most} chips.", text=text, most=CEILING)
    return math.floor(total), _("{text} holds a fraction of a chip.", text=text)


def _read_amount(text: str) -> int | Fraction:
    if text.isascii() and text.isdigit() and len(text) <= 400:
        return int(text)
    if text.lstrip("-") == "Infinity":
        return -_ENDLESS if text[0] == "-" else _ENDLESS
    money = _MONEY.fullmatch(" ".join(text.split())) if len(text) < 1000 else None
    if not money or (money[1] and money[2]) or ("(" in money[1] + money[2]) != bool(money[4]):
        return read_chips(text, _ENDLESS)
    sign, digits = -1 if money[1] or money[2] else 1, money[3]  # Accountants put a debt in brackets.
    if isinstance(text, JsonFloat) and _JSON_NUMBER.fullmatch(digits):
        return sign * Fraction(digits)
    if fraction := _FRACTION.fullmatch(digits):
        return sign * Fraction(digits.replace(fraction[2] or " ", "").replace(",", "."))
    return sign * read_chips(digits, _ENDLESS)
