import doctest
import re
import subprocess
import sys
from dataclasses import fields

import pytest

import engine
from engine import ParseError, Result, Rules, lab, solver
from engine.rules import PRESETS
from tests.engine.pages import DOCS, page, table

HEADINGS, *KEYS = table("rules.md", "key")


def test_the_python_pages_examples_run():
    outcome = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 30
    assert outcome.failed == 0


@pytest.mark.parametrize("package", [engine, lab, solver], ids=lambda package: package.__name__)
def test_every_promised_name_is_on_the_python_page(package):
    assert [name for name in package.__all__ if not hasattr(package, name)] == []
    assert [name for name in package.__all__ if not re.search(rf"`{name}[`(]", page("python.md"))] == []


def test_every_result_is_on_the_python_page():
    assert [result.name for result in Result if f"`{result.name}`" not in page("python.md")] == []


def test_the_engine_needs_only_the_standard_library():
    subprocess.run([sys.executable, "-S", "-c", "import engine"], cwd=DOCS.parent, check=True)


def test_the_preset_table_is_the_codes():
    documented = {
        preset: ",".join([preset, *(f"{row[0]}={row[column]}" for row in KEYS)])
        for column, preset in enumerate(HEADINGS[2:], start=2)
    }
    assert {row[0] for row in KEYS} == {field.name for field in fields(Rules)} - {"preset"}
    assert {name: Rules.parse(text) for name, text in documented.items()} == PRESETS


@pytest.mark.parametrize(("key", "values"), [row[:2] for row in KEYS])
def test_a_key_is_explained_and_takes_its_listed_values(key, values):
    assert f"\n- `{key}`: " in page("rules.md")
    for value in values.split(", "):
        for word in value.split(" to "):
            rules = Rules.parse(f"decks=8,{key}={word}")
            assert f"{key}={word}" in rules.full_text.split(",") or (word == "no" and not getattr(rules, key))
        if " to " in value:
            low, high = map(int, value.split(" to "))
            for outside in (low - 1, high + 1):
                with pytest.raises(ParseError, match=key):
                    Rules.parse(f"decks=8,{key}={outside}")


@pytest.mark.parametrize(("rules", "seats"), table("rules.md", "rules")[1:])
def test_the_seats_table_is_the_codes(rules, seats):
    assert Rules.parse(rules).max_seats == int(seats)
