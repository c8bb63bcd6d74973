"""The examples and options on the lab's pages, against the commands."""

import doctest
import re
from pathlib import Path

import pytest
from PIL import Image

from tests.engine.pages import DOCS, blocks, page

EXAMPLES = [
    example.split("\n", 1)
    for name in ("student.md", "lab.md", "rules.md")
    for block in blocks(name, "console")
    for example in block.split("$ blackjack ")[1:]
]


@pytest.mark.parametrize(("arguments", "printed"), EXAMPLES, ids=[arguments for arguments, _ in EXAMPLES])
def test_an_example_prints_what_its_page_shows(blackjack, arguments, printed):
    answers = re.findall(r"(?:Your bet:|\)\?) (.*\n)", printed)
    status, out, _ = blackjack(arguments, typed="".join(answers))
    assert status == 0
    assert doctest.OutputChecker().check_output(printed, out, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE), out
    for picture in Path().glob("*.png"):
        with Image.open(picture) as drawn, Image.open(DOCS / "images" / picture.name) as shown:
            assert drawn.size == shown.size
            assert len(drawn.getcolors(10**6)) > 100


@pytest.mark.parametrize(
    "name",
    ["simulate", "analyze", "study variance", "study strategies", "study rules", "study betting", "study counting"],
)
def test_a_command_has_an_example_and_documented_options(blackjack, name):
    _, out, _ = blackjack(f"{name} --help")
    assert re.search(rf"Examples?:\s+blackjack {name} ", out)
    for option in set(re.findall(r"^  (--[a-z-]+)", out, re.MULTILINE)) - {"--help"}:
        assert f"`{option}" in page("lab.md")


@pytest.mark.parametrize(
    "arguments",
    [
        "analyze --rules simple",
        "analyze --hand 'T 6' --dealer T",
        "simulate --games 10 --show 1",
        "simulate --games 10 --betting flat --sittings 2",
        "simulate --games 10 --count hi-lo",
    ],
)
def test_every_json_field_is_on_the_page(as_json, arguments):
    [fields] = as_json(arguments)
    documented = page("lab.md").partition("\n## JSON\n")[2]
    assert [name for name in fields if f"`{name.removesuffix('_interval')}`" not in documented] == []
