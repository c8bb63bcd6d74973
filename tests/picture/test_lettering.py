"""Text and members' names are drawn as far as the font allows."""

import pytest

from bot.picture import SeatLabel
from bot.picture.lettering import ALPHABET, drawable_name, letters
from tests.picture.rounds import draw_lobby


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Zoë Ångström", "Zoë Ångström"),
        ("Zoe\u0308", "Zoë"),
        ("Łukasz Groß", "Łukasz Groß"),
        ("Nguyễn Ấn", "Nguyễn Ấn"),
        ("Дмитрий7", "Дмитрий7"),
        ("Ґанна Їжак", "Ґанна Їжак"),
        ("Οδυσσέας", "Οδυσσέας"),
        ("B" + "\u0336\u0489" * 4 + "ob", "Bob"),
        ("q" + "\u0301\u0316" * 50_000, "q"),
        ("\u202eAda", "Ada"),
        ("שרה", ""),
        ("محمد 7", ""),
        ("\ufdfa" * 100_000, ""),
        ("𝓐𝓭𝓪", "Ada"),
        ("🎲 Ada 🎲", "Ada"),
        ("a\nb\u202e\x00\ud800", "a b"),
        ("山田太郎", ""),
        ("🎲", ""),
        ("", ""),
        ("x" * 100_000, "x" * 32),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_an_odd_name_is_drawn_as_far_as_the_font_can(draw_checked, name, drawn):
    assert drawable_name(name) == drawn
    assert (
        draw_checked(draw_lobby, [(SeatLabel(number, name), 10) for number in (1, 2, 3, 4)], 4)
        .alt.translate({0x2068: None, 0x2069: None})
        .isprintable()
    )


def test_the_font_has_the_whole_alphabet():
    missing = letters("山", 24).tobytes()
    assert [character for character in ALPHABET if letters(character, 24).tobytes() == missing] == []


def test_a_capital_keeps_both_of_its_accents():
    assert len({letters(capital, 22).crop((0, 0, 12, 4)).tobytes() for capital in "ÂẤẦẨẪ"}) == 5
