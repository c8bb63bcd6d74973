"""Each translation catalogue is whole and current."""

import re
from collections import Counter

import pytest
from babel.messages import Catalog, Message

from bot.text.language import TRANSLATED
from scripts.catalogues import forms, path_of
from tests.text.made_up import CATALOGUES, english

TYPED = "words that a member may type"
SHORT, SMALLEST_LIMIT = 26, 45  # A form's title and labels have Discord's smallest limit.


def marks(text):
    """Count what no translation may change: placeholders, commands, code and bold."""
    return Counter(re.findall(r"\{[^}]*\}|[{}]|(?<![\w}])/[a-z]+|`[^`{]+`|\*\*", text))


def faults(catalogue, source):
    for message in catalogue:
        if message.id and not source.get(message.id, message.context):
            yield f"stale: {message.id}"
    yield from (f"stale: {key}" for key in catalogue.obsolete)
    for wanted in filter(lambda message: message.id, source):
        found = catalogue.get(wanted.id, wanted.context)
        if not found or forms(found.id) != forms(wanted.id) or not all(forms(found.string)):
            yield f"missing: {wanted.id}"
        elif found.fuzzy:
            yield f"fuzzy: {wanted.id}"
        elif len(forms(found.string)) != (catalogue.num_plurals if wanted.pluralizable else 1):
            yield f"plural forms: {wanted.id}"
        else:
            yield from (fault for text in forms(found.string) for fault in faults_of(text, wanted, catalogue))


def faults_of(text, wanted, catalogue):
    source = forms(wanted.id)[-1]
    # The first of two forms is for one, so it may spell the number out.
    spare = Counter(["{count}"] if wanted.pluralizable and catalogue.num_plurals == 2 else [])
    if set(marks(text)) | set(spare) != set(marks(source)) | set(spare) or marks(text)["**"] != marks(source)["**"]:
        yield f"placeholders: {text}"
    if (
        len(source) <= SHORT
        and len(text) > SMALLEST_LIMIT
        and not source.endswith(".")
        and TYPED not in (wanted.context or "")
    ):
        yield f"too long: {text}"
    if (most := re.search(r"(\d+) letters at most", wanted.context or "")) and len(text) > int(most[1]):
        yield f"too long: {text}"


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_has_no_fault(code):
    assert list(faults(CATALOGUES[code], english())) == [], "See docs/contributing.md."


def test_every_catalogue_is_of_a_language_that_the_bot_speaks():
    assert set(path_of("de").parent.iterdir()) == set(map(path_of, TRANSLATED))


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        (Message("Bet {bet}", ""), "missing"),
        (Message("Bet {bet}", "Setze {bet}", flags=["fuzzy"]), "fuzzy"),
        (Message("Bet {bet}", "Setze {Einsatz}"), "placeholders"),
        (Message("Bet {bet}", "Setze {bet.real} {bet}"), "placeholders"),
        (Message("Bet {bet}", "Setze {bet}" + "!" * 40), "too long"),
        (Message("Stake {bet}", "Setze {bet}"), "stale"),
    ],
)
def test_each_kind_of_fault_is_found(entry, fault):
    source, catalogue = Catalog(), Catalog("de")
    source.add("Bet {bet}")
    catalogue[entry.id] = entry
    assert next(faults(catalogue, source)).startswith(fault)
