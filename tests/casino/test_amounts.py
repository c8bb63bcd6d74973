from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.casino.amounts import CEILING, read_amount, read_chips
from bot.casino.refusals import Refusal

READ = {  # With 999 chips, of which 500 may be bet.
    "100": 100, " 100 ": 100, "+100": 100, "100 chips": 100, "１００": 100, "100.00": 100, "007": 7,
    "1,000": 1000, "1 000": 1000, "1\u202f000": 1000, "1'000": 1000, "1,000.0": 1000, "1.000,00": 1000,
    "1.000.000": 1_000_000, "1,234,567": 1_234_567,
    "2.5k": 2500, "2,5K": 2500, ".5k": 500, "2 k": 2000, "1m": 1_000_000, "1.1k": 1100,
    "2e3": 2000, "1.2E+03": 1200, "half": 499, "25%": 249, "12.5 %": 124, "100%": 999, "ALL": 500, "max": 500,
    "$100": 100, "100€": 100, "R$ 50": 50, "r$50": 50, "100 ₽": 100, "£2.5k": 2500, "2k$": 2000, "US$ 1,000": 1000,
    "1kk": 1_000_000, "1,5KK": 1_500_000,
}  # fmt: skip
REFUSED = {
    "0": "no chips", "0%": "no chips", "0.01%": "no chips", "-5": "negative", "−5": "negative",
    "1.5": "fraction", "1.0005k": "fraction", "0.500": "fraction", "1,50": "fraction",
    "1.000": "ambiguous", "12.345": "ambiguous", "1,000k": "ambiguous", "1,0000": "ambiguous", "1000,000": "ambiguous",
    "": "not a number", "k": "not a number", "1.25e1": "fraction", "nan": "not a number", "1 2": "not a number",
    "1,00,000": "not a number", "1,000,00": "not a number", "10²": "not a number", "½": "not a number",
    "$": "not a number", "$1$": "not a number", "1$0": "not a number", "-$5": "negative", "$-5": "negative",
    "$1.50": "fraction", "$1.000": "ambiguous",
    "9" * 6000: "too long",
}  # fmt: skip


@pytest.mark.parametrize(("text", "chips"), READ.items())
def test_an_amount_reads_as_people_type_it(text, chips):
    assert read_amount(text, wallet=999, most=500) == chips


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=[text[:10] for text in REFUSED])
def test_a_bad_amount_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_amount(text, wallet=999, most=500)


def test_an_imported_amount_may_not_have_an_exponent():
    with pytest.raises(Refusal, match="exponent"):
        read_chips("1.2E+03")


@settings(derandomize=True)
@given(st.integers(0, CEILING), st.sampled_from([",", " ", "'", ""]))
def test_any_grouped_number_reads_back(chips, gap):
    assert read_chips(f"{chips:,}".replace(",", gap)) == chips


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,' %km-+٣", max_size=12))
def test_any_text_is_a_positive_integer_or_a_refusal(text):
    with suppress(Refusal):
        chips = read_amount(text, 999, 500)
        assert type(chips) is int
        assert chips > 0


@settings(max_examples=300, derandomize=True)
@given(st.integers(0, 10**36), st.sampled_from(["", "k", "m", "b", "%", "e9", "e25", "e99", ".5k"]))
def test_no_amount_is_read_as_more_than_the_ceiling(number, unit):
    with suppress(Refusal):
        assert 1 <= read_amount(f"{number}{unit}", wallet=CEILING, most=CEILING) <= CEILING
