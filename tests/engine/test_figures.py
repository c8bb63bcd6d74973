import json
from xml.etree import ElementTree

import pytest

from engine import lab, solver
from engine.figures import html_table

RESULTS = {
    "summary": lambda: lab.simulate("simple", games=20, count="zen"),
    "betting": lambda: lab.simulate_betting("simple", games=2, sittings=2),
    "variance": lambda: lab.study_variance("simple", games=10, runs=2),
    "strategies": lambda: lab.study_strategies("simple"),
    "chart": lambda: solver.basic_chart("simple"),
}


def cells(html):
    return [[cell.text for cell in row] for row in ElementTree.fromstring(html)]


@pytest.mark.parametrize("name", RESULTS)
def test_a_results_dict_is_in_jsons_types(name):
    figures = RESULTS[name]().to_dict()
    assert json.loads(json.dumps(figures)) == figures


@pytest.mark.parametrize("name", RESULTS)
def test_a_notebook_shows_a_row_for_each_figure(name):
    result = RESULTS[name]()
    assert [row[0] for row in cells(result._repr_html_()) if row[0]] == list(result.to_dict())


def test_dicts_alike_make_one_table_in_which_text_stays_text():
    rows = {"<b>": {"mean": {"value": 0.5, "low": 0.25, "high": 1234.5678}}, "flat": {"mean": None}}
    assert cells(html_table(rows)) == [[None, "mean"], ["<b>", "0.5 (0.25 to 1,235)"], ["flat", "none"]]
