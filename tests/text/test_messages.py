"""Messages can be extracted, filled in and translated."""

import ast
import re
from functools import cache

import pytest

from bot.text.language import ENGLISH
from bot.text.messages import _, either, ngettext
from scripts.catalogues import forms
from tests.harness import ROOT
from tests.text.made_up import english, made_up_language

TEXTS = {"_": slice(0, 1), "pgettext": slice(1, 2), "ngettext": slice(0, 2)}


@cache
def translated_texts():
    """Return each call that marks a text for translation, paired with each English text that it is given."""
    nodes = (node for file in (ROOT / "bot").rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", None) in TEXTS]
    assert len(calls) > 400
    return [(call, text) for call in calls for text in call.args[TEXTS[call.func.id]]]


def test_every_message_is_extracted():
    known = {text for message in english() for text in forms(message.id)}
    for call, text in translated_texts():
        assert getattr(text, "value", None) in known, ast.unparse(call)


def test_every_message_is_given_exactly_its_placeholders():
    for call, text in translated_texts():
        given = {keyword.arg for keyword in call.keywords}
        assert set(re.findall(r"\{(\w+)\}", text.value)) - {"count"} == given, ast.unparse(call)


@pytest.mark.parametrize(
    ("text", "english", "made_up"),
    [
        (ngettext("{count} chip", "{count} chips", 1), "1 chip", "1 qqqq"),
        (ngettext("{count} chip", "{count} chips", 1000), "1,000 chips", "1.000 qqqqq"),
        (either([_("hit"), _("stay"), "x"]), "hit, stay or x", "qqq, qqqq oder x"),
    ],
)
def test_a_message_is_rendered_in_the_language_given(text, english, made_up):
    assert (ENGLISH.plain(text), made_up_language().plain(text)) == (english, made_up)
