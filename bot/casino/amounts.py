"""Chips as people type them."""

import re
from fractions import Fraction

from bot.casino.refusals import Refusal
from bot.text.messages import Message, _
from engine.text import quote

CEILING = 10**12
"""No bet, gift or grant may take a wallet past this. A payout may, and still stays far inside 64 bits."""

_LONGEST = 40
_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}  # As East Asian keyboards type them.
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_NUMBER = re.compile(
    r"""(?P<whole> [1-9]\d{0,2} (?P<gap>[,.\ '’_]) \d{3} ((?P=gap) \d{3})* | \d* )
        (?: (?P<point>[.,]) (?P<decimals>\d+) )? \ ? (?P<scale>[kmb]?)""",
    re.VERBOSE | re.ASCII,
)
_POWER = re.compile(r"(\d+(?:\.\d+)?)e\+?(\d{1,2})", re.ASCII)
_PERCENT = re.compile(r"(\d+(?:[.,]\d+)?) ?%", re.ASCII)


def read_chips(text: str, most: int = CEILING) -> int:
    """A whole number from 0 to the ceiling: `100`, `1,000`, `1 000`, `2.5k` or `1m`."""
    chips = _number(text, _("Write it like 100, 1,000 or 2.5k."))
    if chips > most:
        raise Refusal(
            _("{text} is over the ceiling of {most} chips. Write a smaller number.", text=quote(text), most=most)
        )
    return chips


def read_amount(text: str, wallet: int, most: int) -> int:
    """One chip or more: a number or `2e3`, a share of the `wallet`, or with `all` or `max` the `most` allowed."""
    word = _tidy(text)
    if word in ("all", "max", "all in", "all-in", "allin"):
        chips = most
    elif word == "half":
        chips = wallet // 2
    elif percent := _PERCENT.fullmatch(word):
        chips = wallet * Fraction(percent[1].replace(",", ".")) // 100
    elif power := _POWER.fullmatch(word):
        chips = _whole(text, Fraction(power[1]) * 10 ** int(power[2]))
    else:
        chips = _number(text, _("Write it like 100, 1,000, 2.5k, 25%, half or all."))
    if chips < 1:
        raise Refusal(_("{text} comes to no chips. Choose 1 or more.", text=quote(text)))
    return chips


def _tidy(text: str) -> str:
    if len(text) > _LONGEST:
        raise Refusal(_("{text} is too long for an amount. Write it like 100 or 2.5k.", text=quote(text)))
    return " ".join(text.translate(_FULL_WIDTH).lower().split())


def _number(text: str, way_out: Message) -> int:
    if text.isascii() and text.isdigit() and len(text) <= _LONGEST:  # Most are, and an import reads millions.
        return int(text)
    word = re.sub(r"^\+| ?chips?$", "", _tidy(text))
    if word.startswith(("-", "−")):
        raise Refusal(_("{text} is negative. {way_out}", text=quote(text), way_out=way_out))
    if re.fullmatch(r"[\d.,]+e[-+]?\d+", word):
        raise Refusal(_("{text} has an exponent, which may hide rounding. Write it in full.", text=quote(text)))
    found = _NUMBER.fullmatch(word)
    if not found or not (found["whole"] or found["decimals"]) or (found["gap"] and found["gap"] == found["point"]):
        raise Refusal(_("{text} is not a number of chips. {way_out}", text=quote(text), way_out=way_out))
    decimals, scale = found["decimals"] or "", found["scale"]
    # One mark before three digits groups thousands in some countries, and starts a fraction in others.
    is_lone_mark = found["gap"] and found["whole"].count(found["gap"]) == 1 and not decimals
    if is_lone_mark and found["gap"] in (".," if scale else "."):
        raise Refusal(
            _(
                "{text} is ambiguous: the mark may group thousands or start a fraction. Use digits only.",
                text=quote(text),
            )
        )
    chips = _whole(text, Fraction(f"{re.sub(r'[^0-9]', '', found['whole'])}.{decimals}0") * _SCALES[scale])
    if len(decimals) > 2 and not scale:
        raise Refusal(_("{text} is ambiguous: its thousands are not in threes. Use digits only.", text=quote(text)))
    return chips


def _whole(text: str, chips: Fraction) -> int:
    if chips.denominator != 1:
        raise Refusal(_("{text} holds a fraction of a chip. Use a whole number.", text=quote(text)))
    return int(chips)
