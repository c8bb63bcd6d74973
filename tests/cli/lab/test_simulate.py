import json
import re
import signal
import time
from itertools import product
from pathlib import Path

import pytest
from PIL import Image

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
        ("--png chips.png", "needs a betting system or a count"),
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


def test_repeated_counts_ramps_and_indices_each_give_what_they_give_alone(as_json):
    Path("plays.csv").write_text("hand,upcard,move,index,below\n12-15,T,stay,0,hit\n")
    command = "simulate --rules simple,reshuffle_at=20 --games 20000 --seed 1"
    together = as_json(f"{command} --count hi-lo,ko --indices 0 --indices plays.csv --ramp 0:1 --ramp 0:1,1:5")
    alone = product(["hi-lo", "ko"], ["0", "plays.csv"], ["0:1", "0:1,1:5"])
    assert together == [as_json("{} --count {} --indices {} --ramp {}".format(command, *each))[0] for each in alone]
    assert len({result["win_rate"] for result in together}) == 7  # With flat bets and no plays, counts agree.


def test_compared_ramps_each_have_a_column(blackjack):
    _, out, _ = blackjack("simulate --count zen --ramp 0:1 --ramp 0:2 --games 50")
    assert re.search(r"Strategy +0:1 +0:2\n.*Mean bet +1.00 +2.00", out, re.DOTALL)


def test_a_count_plays_more_games_by_default(as_json, monkeypatch):
    monkeypatch.setattr(simulation, "COUNTING_GAMES", 20_000)
    assert as_json("simulate --count zen")[0]["games"] == 20_000


@pytest.mark.parametrize("options", ["--betting flat,martingale --sittings 3", "--count zen"])
def test_the_bankrolls_are_drawn(blackjack, options):
    assert blackjack(f"simulate --games 90 {options} --png chips.png")[0] == 0
    with Image.open("chips.png") as picture:
        assert sum(pixels for pixels, (red, _, blue, _) in picture.getcolors(10**6) if blue > red + 50) > 500


@pytest.mark.parametrize(
    ("code", "line"),
    [("def play(view):\n    return view.legal_moves[3]\n", 2), ("def play(:\n", 1), ("\nimport no_such\n", 2)],
)
def test_an_error_in_a_strategy_shows_only_its_own_lines(blackjack, code, line):
    Path("mine.py").write_text(code)
    status, _, err = blackjack("simulate --strategy mine.py:play")
    assert (status, re.findall(r'File "(.*)", line (\d+)', err)) == (1, [("mine.py", str(line))])


def test_deriving_index_plays_shows_progress_in_a_terminal(blackjack, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "Deriving the index plays" in blackjack("simulate --rules simple --count zen --indices 1 --games 5")[2]
