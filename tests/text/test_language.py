"""A language escapes members' text where markup counts."""

from bot.text.language import ENGLISH
from bot.text.messages import layout, raw


def test_markdown_escapes_only_a_members_own_text():
    text = layout("**{}** {}", "*a* {b} @c", raw("<#1> {d}"))
    assert ENGLISH.markdown(text) == "**\\*a\\* {b} @\u200bc** <#1> {d}"


def test_plain_text_escapes_nothing():
    text = layout("**{}** {}", "*a* {b} @c", raw("<#1> {d}"))
    assert ENGLISH.plain(text) == "***a* {b} @c** <#1> {d}"
