"""Words as data."""

import ast
import re

import pytest

from bot.text.formats import average, brief, percent, signed
from bot.text.language import ENGLISH
from bot.text.messages import _, either, joined, layout, ngettext, raw
from bot.text.rules import bad_rules, illegal_move
from engine import IllegalMove, Move, Rules
from engine.rules import BadRules
from scripts.catalogues import forms
from tests.harness import ROOT
from tests.text.made_up import english, made_up_language

TEXTS = {"_": slice(0, 1), "pgettext": slice(1, 2), "ngettext": slice(0, 2)}


def test_every_message_is_extracted_and_is_given_exactly_its_placeholders():
    known = {text for message in english() for text in forms(message.id)}
    nodes = (node for file in (ROOT / "bot").rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", None) in TEXTS]
    assert len(calls) > 400
    for call in calls:
        given = {keyword.arg for keyword in call.keywords}
        for text in call.args[TEXTS[call.func.id]]:
            assert getattr(text, "value", None) in known, ast.unparse(call)
            assert set(re.findall(r"\{(\w+)\}", text.value)) - {"count"} == given, ast.unparse(call)


def test_somebodys_text_is_escaped_only_where_markup_counts_and_the_bots_own_never():
    text = layout("**{}** {}", "*a* {b} @c", raw("<#1> {d}"))
    assert ENGLISH.markdown(text) == "**\\*a\\* {b} @\u200bc** <#1> {d}"
    assert ENGLISH.plain(text) == "***a* {b} @c** <#1> {d}"


@pytest.mark.parametrize(
    ("text", "english", "made_up"),
    [
        (1234567, "1,234,567", "1.234.567"),
        (joined(" ", [signed(-1000), None, signed(0), signed(5)]), "−1,000 0 +5", "−1.000 0 +5"),
        (joined(" ", [average(-1234.5), average(-0.001)]), "−1,234.50 0", "−1.234,50 0"),
        (percent(0.12345, 1), "12.3%", "12,3%"),
        (joined(" ", map(brief, [99_999, 100_000, 999_999])), "99,999 100K 999K", "99.999 100q 999q"),
        (joined(" ", map(brief, [1_059_999, 15 * 10**11])), "1.05M 1.5T", "1,05q 1,5q"),
        (ngettext("{count} chip", "{count} chips", 1), "1 chip", "1 qqqq"),
        (ngettext("{count} chip", "{count} chips", 1000), "1,000 chips", "1.000 qqqqq"),
        (either([_("hit"), _("stay"), "x"]), "hit, stay or x", "qqq, qqqq oder x"),
    ],
)
def test_a_text_is_said_in_the_language_given(text, english, made_up):
    assert (ENGLISH.plain(text), made_up_language().plain(text)) == (english, made_up)


@pytest.mark.parametrize(
    "text", ["x" * 1001, "reno", "vegas,x=1", "decks=9", "reshuffle_at=3", "reshuffle_at=300"], ids=len
)
def test_the_engines_errors_say_the_same_from_their_fields(text):
    with pytest.raises(BadRules) as refused:
        Rules.parse(text)
    assert ENGLISH.plain(bad_rules(refused.value)) == str(refused.value)
    for legal in ((), (Move.HIT,), (Move.HIT, Move.STAY, Move.DOUBLE)):
        assert ENGLISH.plain(illegal_move(IllegalMove(Move.SPLIT, legal))) == str(IllegalMove(Move.SPLIT, legal))
