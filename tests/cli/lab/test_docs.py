"""The examples and options on the lab's pages, against the commands."""

import doctest
import re
from pathlib import Path

import pytest
from PIL import Image

from engine import lab, solver
from tests.engine.pages import DOCS, blocks, page

EXAMPLES = [
    example.split("\n", 1)
    for name in ("lab.md", "odds.md", "studies.md", "counting.md")
    for block in blocks(name, "console")
    for example in block.split("$ blackjack ")[1:]
]


@pytest.mark.parametrize(("arguments", "printed"), EXAMPLES, ids=[arguments for arguments, _ in EXAMPLES])
def test_an_example_prints_what_its_page_shows(blackjack, arguments, printed):
    status, out, _ = blackjack(arguments)
    assert status == 0
    assert doctest.OutputChecker().check_output(printed, out, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE), out
    for picture in Path().glob("*.png"):
        with Image.open(picture) as drawn, Image.open(DOCS / "images" / picture.name) as shown:
            assert drawn.size == shown.size
            assert len(drawn.getcolors(10**6)) > 100


def test_the_python_examples_run():
    outcome = doctest.testfile(str(DOCS / "lab-python.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10
    assert outcome.failed == 0


@pytest.mark.parametrize("name", lab.__all__ + solver.__all__)
def test_every_promised_name_is_on_the_python_page(name):
    assert re.search(rf"`{name}[`(]", page("lab-python.md"))


@pytest.mark.parametrize(
    "name", ["simulate", "analyze", "study variance", "study strategies", "study rules", "study betting"]
)
def test_a_command_has_an_example_and_documented_options(blackjack, name):
    _, out, _ = blackjack(f"{name} --help")
    assert re.search(rf"Examples?:\s+blackjack {name} ", out)
    for option in set(re.findall(r"^  (--[a-z-]+)", out, re.MULTILINE)) - {"--help"}:
        assert f"`{option}" in page({"simulate": "lab.md", "analyze": "odds.md"}.get(name, "studies.md"))
