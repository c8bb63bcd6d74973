import json
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def fewer_games(monkeypatch):
    monkeypatch.setattr("engine.lab.counting_study.GAMES", 10**5)


@pytest.mark.parametrize(
    "name", ["variance --games 10 --runs 2", "strategies", "rules", "betting --games 1 --sittings 1e3"]
)
def test_without_matplotlib_a_study_still_answers(blackjack, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, out, err = blackjack(f"study {name} --json")
    assert (status, list(Path().glob("*.png"))) == (0, [])
    assert json.loads(out)["answer"].endswith(".")
    assert "Install the extra 'lab'" in err
    assert "Install the extra 'lab'" in blackjack(f"study {name} --png chart.png")[2]


def test_the_counting_study_writes_json_beside_its_picture(blackjack):
    status, out, _ = blackjack("study counting --rules simple,reshuffle_at=75% --count=-1,1,1,1,1,1,0,0,0,-1 --json")
    result = json.loads(out)
    assert (status, result["count"], list(result["effects"])) == (0, "hi-lo", list("A23456789T"))
    assert 0 < result["effects"]["5"] < 0.01
    assert 0.5 < result["betting_correlation"] < 1
    assert {"hand": "hard 16", "upcard": "T", "move": "stay", "below": "hit"}.items() < result["indices"][0].items()
    assert Path("study-counting.png").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_count_is_refused_with_the_choices(blackjack):
    status, _, error = blackjack("study counting --count uston")
    assert status != 0
    assert "'uston' is not a count. Choose hi-lo" in error


def test_the_table_that_the_study_writes_plays_as_all_its_indices(blackjack, as_json, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    rules = "--rules simple,reshuffle_at=75% --count hi-lo"
    blackjack(f"study counting {rules} --csv plays.csv")
    assert blackjack(f"study counting {rules} --csv -")[1] == Path("plays.csv").read_text()
    from_file, derived = as_json(f"simulate {rules} --indices plays.csv --indices all --games 1e5")
    assert from_file == derived
    assert derived["indices"] > 5
