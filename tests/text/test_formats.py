"""Numbers are formatted for the reader's language."""

import pytest

from bot.text.formats import average, brief, percent, signed
from bot.text.language import ENGLISH
from bot.text.messages import joined
from tests.text.made_up import made_up_language


@pytest.mark.parametrize(
    ("text", "english", "made_up"),
    [
        (1234567, "1,234,567", "1.234.567"),
        (joined(" ", [signed(-1000), None, signed(0), signed(5)]), "−1,000 0 +5", "−1.000 0 +5"),
        (joined(" ", [average(-1234.5), average(-0.001)]), "−1,234.50 0", "−1.234,50 0"),
        (percent(0.12345, 1), "12.3%", "12,3%"),
        (joined(" ", map(brief, [99_999, 100_000, 999_999])), "99,999 100K 999K", "99.999 100q 999q"),
        (joined(" ", map(brief, [1_059_999, 15 * 10**11])), "1.05M 1.5T", "1,05q 1,5q"),
    ],
)
def test_a_number_is_written_as_its_language_does(text, english, made_up):
    assert (ENGLISH.plain(text), made_up_language().plain(text)) == (english, made_up)
