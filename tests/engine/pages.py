"""Reading the examples and tables of a docs page."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


def table(name, first_heading):
    """The rows of a table as lists of cells, the headings first."""
    text = re.search(rf"^\| {first_heading} \|.*?\n\n", page(name), re.MULTILINE | re.DOTALL)[0]
    headings, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in text.strip().split("\n"))
    return [headings, *rows]
