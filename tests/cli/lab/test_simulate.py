import json
import signal
import time
from pathlib import Path

import pytest

from engine import Move
from engine.lab import simulate, simulation
from engine.lab.counts import INSURANCE, IndexPlay


def test_simulate_plays_a_thousand_games_under_the_environments_rules(as_json, monkeypatch):
    monkeypatch.setenv("BLACKJACK_RULES", "simple")
    [result] = as_json("simulate --show 2")
    assert (result["rules"], result["strategy"], len(result["shown"])) == ("simple", "stay-on-16", 2)
    assert result["games"] == result["wins"] + result["pushes"] + result["losses"] == 1000
    assert result["return"] == (result["wins"] - result["losses"]) / 1000
    assert 0.028 < result["stderr"] < 0.032


def test_the_seed_that_simulate_names_plays_the_same_games(as_json):
    [result] = as_json("simulate --show 2")
    assert as_json(f"simulate --show 2 --seed {result['seed']}") == [result]


def test_a_name_a_saved_chart_and_a_function_play_the_same_games(blackjack, as_json):
    blackjack("analyze --strategy stay-on-15 --csv clean.csv")
    Path("my, chart.csv").write_text(Path("clean.csv").read_text().replace(",", ";"), "utf-16")
    Path("mine.py").write_text("def play(view):\n    return 'hit' if view.seats[0].hands[0].total < 15 else 'stay'\n")
    results = as_json("simulate --games 3e2 --strategy stay-on-15,mine.py:play,clean.csv --strategy 'my, chart.csv'")
    assert [result.pop("strategy") for result in results] == [
        "stay-on-15",
        "mine.py:play",
        "clean.csv",
        "my, chart.csv",
    ]
    assert results == [results[0]] * 4


def test_the_json_of_a_betting_run_has_each_systems_result(as_json):
    [result] = as_json("simulate --rules simple --betting all --games 20 --sittings 10 --bankroll 2,000 --min-bet 7")
    assert (result["games"], result["limits"]) == (200, {"bankroll": 2000, "min_bet": 7, "max_bet": 500})
    assert list(result["systems"]) == ["flat", "martingale", "paroli", "dalembert", "hi-lo"]
    assert result["systems"]["flat"]["result"]["value"] == pytest.approx(7 * 20 * result["return"])


def test_a_long_run_on_the_engine_says_so_in_one_line(blackjack, monkeypatch):
    monkeypatch.setattr("engine.lab.batches.LONG_RUN", 10)
    status, _, err = blackjack("simulate --games 10")
    assert (status, err.count("\n")) == (0, 1)
    assert err.startswith("The plain engine is playing")


def test_ctrl_c_stops_the_kernel_at_once(blackjack, monkeypatch):
    pressed = []

    def press(*_):
        pressed.append(time.monotonic())
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("rich.progress.Progress.advance", press)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    try:
        status, out, _ = blackjack("simulate --games 1e12 --jobs 2")
    finally:
        signal.signal(signal.SIGINT, before)
    assert (status, out, len(pressed)) == (130, "", 1)
    assert time.monotonic() - pressed[0] < 2


def test_the_json_of_a_counter_is_that_of_games_with_index_plays(blackjack, monkeypatch):
    plays = (IndexPlay(INSURANCE, "A", Move.INSURE, -20, Move.DECLINE),)
    monkeypatch.setattr(simulation, "index_plays", lambda rules, count: plays)
    options = "--count HiLo --ramp -1:0,0:2 --indices 18 --bankroll 3 --games 60 --show 60 --seed 1"
    result = json.loads(blackjack(f"simulate --rules vegas {options} --json")[1])
    won = simulate("vegas", games=60, count="hi-lo", ramp={-1: 0, 0: 2}, indices=1, bankroll=3, seed=1).winnings
    assert (result["count"], result["ramp"], result["indices"]) == ("hi-lo", {"-1": 0, "0": 2}, 1)
    for name in ("win_rate", "deviation", "n0", "score", "bankroll", "risk_of_ruin"):
        assert result[name] == getattr(won, name)
    assert any("insure" in game["actions"] for game in result["shown"])
    assert sum(game["net"] for game in result["shown"]) / 600 == pytest.approx(result["return"])


@pytest.mark.parametrize(("ramp", "said"), [("0:0,9:1", "never came to a bet"), ("0:1", "too few to tell")])
def test_figures_that_mean_nothing_are_not_left_to_stand(blackjack, ramp, said):
    assert said in blackjack(f"simulate --rules simple --count zen --ramp {ramp} --games 20 --seed 2")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ramp 0:1", "Add --count"),
        ("--bankroll 50", "needs a betting system or a count"),
        ("--count ko --betting flat", "Leave out --betting or --count"),
        ("--count ko --indices some", "like 18, or all"),
        ("--count ko --max-bet 50", "need a betting system"),
    ],
)
def test_options_that_do_not_fit_are_refused(blackjack, options, cause):
    status, _, errors = blackjack(f"simulate --rules simple {options}")
    assert status != 0
    assert cause in " ".join(errors.split())


@pytest.mark.parametrize(("rules", "is_told"), [("simple", True), ("simple,reshuffle_at=20", False)])
def test_a_counter_is_told_of_a_shoe_that_cannot_be_counted(blackjack, rules, is_told):
    assert ("nothing to count" in blackjack(f"simulate --rules {rules} --count zen --games 5")[2]) == is_told
