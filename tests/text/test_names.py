"""Any name can be seen, and leaves the rest of its line alone."""

import pytest

from bot.text.formats import member_name
from bot.text.language import ENGLISH
from bot.text.messages import layout
from bot.text.names import first_visible

NEW_EMOJI = "\U0001faff"  # The last place in a block of emoji, which no Python knows yet.
ENGLAND = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"


@pytest.mark.parametrize("name", ["Ann", "Анна", "李", NEW_EMOJI, ENGLAND, "👩\u200d🚀", "❤\ufe0f"])
def test_a_visible_name_is_shown_whole(name):
    assert ENGLISH.markdown(member_name(1, name)) == name


@pytest.mark.parametrize("space", ["\u3000", "\u00a0", "\u2003", "\n", "\u3164", "  "])
def test_any_space_in_a_name_is_one_plain_space(space):
    assert ENGLISH.markdown(member_name(1, f"{space}Ann{space}Lee{space}")) == "Ann Lee"


@pytest.mark.parametrize(
    "name", ["", "\u3164", "\u2800\u2800", "\uffa0", "\u200b", "\u200d", "\ufe0f", "\u202e \u115f"]
)
def test_a_blank_name_gives_way_to_a_mention(name):
    assert ENGLISH.markdown(member_name(12, name)) == "<@12>"


def test_a_blank_nickname_gives_way_to_the_next_name():
    assert first_visible("\u3164", None, "ann_1") == "ann_1"


@pytest.mark.parametrize("render", [ENGLISH.markdown, ENGLISH.plain], ids=["markdown", "plain"])
@pytest.mark.parametrize("name", ["محمد", "דנה", "Ann علي", "٣٤"])
def test_a_right_to_left_name_is_isolated(render, name):
    assert render(layout("1 {} · {}", member_name(1, name), 9000)) == f"1 \u2068{name}\u2069 · 9,000"


def test_a_name_cannot_end_its_own_isolation():
    assert ENGLISH.markdown("\u2069\u202eדנה") == "\u2068דנה\u2069"
