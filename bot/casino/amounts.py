"""This module reads amounts of chips as people type them, in their own language."""

import re
from contextlib import suppress
from fractions import Fraction

from bot.casino.refusals import Refusal
from bot.text.input_locale import ENGLISH_INPUT, InputLocale, plainly
from bot.text.messages import Message, _
from engine.text import quote

CEILING = 10**12
"""No bet, gift or grant may take a wallet past this. A payout may, and still stays far inside 64 bits."""

_LONGEST = 40
_NUMBER = re.compile(
    r"""(?P<whole> [1-9]\d{0,2} (?P<gap>[,.\ '’_]) \d{3} ((?P=gap) \d{3})* | \d* )
        (?: (?P<point>[.,]) (?P<decimals>\d+) )? \ ? (?: (?P<scale>[^\d.,]+) \.? )?""",
    re.VERBOSE | re.ASCII,
)
_CURRENCY = r"(?:(?:r|us|mx)?\$|[£¥\u20a0-\u20bf])"  # The range is Unicode's block of signs such as € and ₽.
_POWER = re.compile(r"\d+(\.\d+)?e\+?\d{1,2}", re.ASCII)
_PERCENT = re.compile(r"(\d+(?:[.,]\d+)?) ?%", re.ASCII)


def read_chips(text: str, most: int = CEILING, input_locale: InputLocale = ENGLISH_INPUT) -> int:
    """Return the number, from 0 to `most`, in text such as `100`, `1,000`, `1 000`, `2.5k` or `$5`."""
    return _at_most(text, _number(text, input_locale, _("Write it like 100, 1,000 or 2.5k.")), most)


def read_amount(text: str, wallet: int, most: int, input_locale: InputLocale = ENGLISH_INPUT) -> int:
    """Return from 1 chip to the ceiling: a number, `2e3`, a share of the `wallet`, or for `all` the `most` allowed."""
    word = _tidy(text)
    if share := input_locale.shares.get(word):
        chips = most if share == "all" else wallet // 2
    elif percent := _PERCENT.fullmatch(word):
        chips = wallet * Fraction(percent[1].replace(",", ".")) // 100
    elif _POWER.fullmatch(word):
        chips = _whole(text, Fraction(word))
    else:
        chips = _number(text, input_locale, _("Write it like 100, 1,000, 2.5k, 25%, half or all."))
    if chips < 1:
        raise Refusal(_("{text} comes to no chips. Choose 1 or more.", text=quote(text)))
    return _at_most(text, chips, CEILING)


def in_digits(text: str, input_locale: InputLocale) -> str:
    """Return a number as plain digits, and any other text unchanged, for a reader that also takes words like `off`."""
    with suppress(Refusal):
        return str(read_chips(text, input_locale=input_locale))
    return text


def _at_most(text: str, chips: int, most: int) -> int:
    if chips > most:
        raise Refusal(
            _("{text} is over the ceiling of {most} chips. Write a smaller number.", text=quote(text), most=most)
        )
    return chips


def _tidy(text: str) -> str:
    if len(text) > _LONGEST:
        raise Refusal(_("{text} is too long for an amount. Write it like 100 or 2.5k.", text=quote(text)))
    return plainly(text)


def _number(text: str, input_locale: InputLocale, way_out: Message) -> int:
    if text.isascii() and text.isdigit() and len(text) <= _LONGEST:  # Most are, and an import reads millions.
        return int(text)
    word = _without_unit(_tidy(text).removeprefix("+"), input_locale)
    if word.startswith(("-", "−")):
        raise Refusal(_("{text} is negative. {way_out}", text=quote(text), way_out=way_out))
    if re.fullmatch(r"[\d.,]+e[-+]?\d+", word):
        raise Refusal(_("{text} has an exponent, which may hide rounding. Write it in full.", text=quote(text)))
    found = _NUMBER.fullmatch(word)
    if not found or not _is_number(found, input_locale):
        raise Refusal(_("{text} is not a number of chips. {way_out}", text=quote(text), way_out=way_out))
    decimals, scale = found["decimals"] or "", found["scale"]
    # One mark before three digits groups thousands in some countries, and starts a fraction in others.
    is_lone_mark = found["gap"] and found["whole"].count(found["gap"]) == 1 and not decimals
    is_doubtful = found["gap"] in (".", ",") if scale else found["gap"] == "." and not input_locale.groups_with_dots
    if is_lone_mark and is_doubtful:
        raise Refusal(
            _(
                "{text} is ambiguous: the mark may group thousands or start a fraction. Use digits only.",
                text=quote(text),
            )
        )
    chips = _whole(
        text, Fraction(f"{re.sub(r'[^0-9]', '', found['whole'])}.{decimals}0") * input_locale.scales.get(scale, 1)
    )
    if len(decimals) > 2 and not scale:
        raise Refusal(_("{text} is ambiguous: its thousands are not in threes. Use digits only.", text=quote(text)))
    return chips


def _without_unit(word: str, input_locale: InputLocale) -> str:
    """Return an amount without the one currency sign, or word for chips, that may stand beside it."""
    units = "|".join([_CURRENCY, *map(re.escape, input_locale.chips)])
    return re.sub(rf"^{_CURRENCY} ?| ?(?:{units})$", "", word, count=1)


def _is_number(found: re.Match[str], input_locale: InputLocale) -> bool:
    has_one_mark_for_both = found["gap"] and found["gap"] == found["point"]
    has_known_scale = not found["scale"] or found["scale"] in input_locale.scales
    return bool(found["whole"] or found["decimals"]) and has_known_scale and not has_one_mark_for_both


def _whole(text: str, chips: Fraction) -> int:
    if chips.denominator != 1:
        raise Refusal(_("{text} holds a fraction of a chip. Use a whole number.", text=quote(text)))
    return int(chips)
