import numpy as np
import pytest

from engine.integers import as_whole, parse_whole


@pytest.mark.parametrize("text", ["1000000", " 1,000,000 ", "1_000_000", "1 000 000", "1e6", "+10E5"])
def test_a_number_is_read_as_people_write_it(text):
    assert parse_whole(text) == 1_000_000


@pytest.mark.parametrize("text", ["", "1,5", "1.5", "1,0000", "e6", "ten", "9" * 5000], ids=lambda text: text[:9])
def test_other_text_is_no_whole_number(text):
    assert parse_whole(text) is None


@pytest.mark.parametrize(("value", "number"), [(np.int8(7), 7), (1e3, 1000), (1.5, None), (True, None), ("7", None)])
def test_a_value_becomes_a_plain_int_only_if_it_is_whole(value, number):
    assert (as_whole(value), type(as_whole(value))) == (number, type(number))
