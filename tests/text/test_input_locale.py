"""Amounts and lengths of time are read as members of each language write them."""

import random
import re
from collections import Counter

import pytest

from bot.casino.amounts import read_amount, read_chips
from bot.casino.days import DAY, HOUR
from bot.casino.refusals import Refusal
from bot.casino.times import seconds_in
from bot.text.formats import brief, signed
from bot.text.game import chips
from bot.text.input_locale import input_locale_of, plainly
from bot.text.language import LANGUAGES, TRANSLATED, language
from tests.text.made_up import CATALOGUES, german

TYPED = "words that a member may type"


@pytest.mark.parametrize("code", LANGUAGES)
def test_what_is_printed_as_an_amount_reads_back(code):
    rng, say, input_locale = random.Random(code), language(code).plain, input_locale_of(code)
    for _ in range(300):
        number = rng.randrange(1, 10 ** rng.randint(1, 6)) * rng.choice([1, 1, 1000, 10**6])
        for text in (number, chips(number), signed(number)):
            assert read_amount(say(text), 0, 0, input_locale) == number
        first_digits = int(str(number)[:3].ljust(len(str(number)), "0"))
        assert read_chips(say(brief(first_digits)), input_locale=input_locale) == first_digits
    assert read_chips(say(brief(10**12)), input_locale=input_locale) == 10**12


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_typed_word_has_two_meanings(code):
    scales = [message for message in CATALOGUES[code] if (message.context or "").startswith(f"{TYPED} for")]
    # The words for one are told apart by their place, as in the French "un an".
    others = [message for message in CATALOGUES[code] if message.context == TYPED and message.id != "a, an, one"]
    for kind in (scales, others):
        assert kind
        words = [word for each in kind for word in set(map(plainly, f"{each.id},{each.string}".split(",")))]
        assert "" not in words
        assert [word for word, times in Counter(words).items() if times > 1] == []


@pytest.mark.parametrize(
    ("code", "typed", "meant"),
    [
        *[(code, "1.000", 1000) for code in ("de", "pt-BR", "es")],
        *[(code, "1 000", 1000) for code in LANGUAGES],
        *[(code, "2,5k", 2500) for code in LANGUAGES],
        *[(code, "all", 500) for code in LANGUAGES],
        *[(code, "1.000", None) for code in ("en", "fr", "ru")],
        *[(code, typed, None) for code in LANGUAGES for typed in ("1.250k", "1,250k")],  # Mexico's fraction has a dot.
        ("de", "1.00", 1),
        ("de", "1.0000", None),
        ("de", "1,5", None),
        ("de", "ALLES", 500),
        ("de", "Hälfte", 450),
        ("de", "2 Mio", 2_000_000),
        ("pt-BR", "tudo", 500),
        ("pt-BR", "metade", 450),
        ("pt-BR", "2 mil", 2000),
        ("es", "todo", 500),
        ("es", "mitad", 450),
        ("es", "2 mil", 2000),
        ("fr", "tout", 500),
        ("fr", "moitie", 450),
        ("ru", "всё", 500),
        ("ru", "все", 500),
        ("ru", "половина", 450),
        ("ru", "2к", 2000),
        ("de", "1 Billion", None),  # A million million, and not an English billion.
        ("en", "alles", None),
        ("en", "2 mil", None),
    ],
)
def test_an_amount_is_read_as_its_member_writes_it(code, typed, meant):
    if meant:
        assert read_amount(typed, 900, 500, input_locale_of(code)) == meant
    else:
        with pytest.raises(Refusal):
            read_amount(typed, 900, 500, input_locale_of(code))


@pytest.mark.parametrize(
    ("code", "typed", "seconds"),
    [
        ("de", "3 Tage", 3 * DAY),
        ("de", "eine Woche, 2 Std.", 7 * DAY + 2 * HOUR),
        ("pt-BR", "1 mês", 30 * DAY),
        ("es", "un año", 365 * DAY),
        ("fr", "12 heures", 12 * HOUR),
        ("fr", "un an", 365 * DAY),
        ("fr", "an hour", HOUR),
        ("ru", "5 дней", 5 * DAY),
        ("ru", "3 days", 3 * DAY),
        ("en", "1ys 2ws 3ds 4hs", (365 + 14 + 3) * DAY + 4 * HOUR),
    ],
)
def test_a_length_of_time_is_read_as_its_member_writes_it(code, typed, seconds):
    assert seconds_in(typed, input_locale_of(code)) == seconds


def test_a_word_that_differs_between_a_members_language_and_a_forced_one_is_refused(monkeypatch):
    def with_words(words):
        return german(lambda message: words.get(message.id, message.id))

    spoken = {"own": with_words({"year, years, y, yr, yrs": "j, jahr"}), "forced": with_words({"day, days, d": "j"})}
    monkeypatch.setattr("bot.text.input_locale.language", spoken.get)
    assert seconds_in("1 j", input_locale_of("own")) == seconds_in("1 Jahr", input_locale_of(*spoken)) == 365 * DAY
    assert seconds_in("1 j", input_locale_of(*spoken)) is None


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize(
    ("example", "read"),
    [
        ("100, 2.5k, half or all", lambda text, input_locale: read_amount(text, 900, 500, input_locale)),
        ("12 hours, 3 days or 6 months", seconds_in),
    ],
)
def test_a_forms_examples_can_be_typed(code, example, read):
    typed = re.split(r", | (?:or|ou|o|oder|или) ", language(code).catalogue.gettext(example))
    meant = [read(text, input_locale_of("en")) for text in re.split(", | or ", example)]
    assert [read(text, input_locale_of(code)) for text in typed] == meant
