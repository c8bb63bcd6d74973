import re

import pytest

ONE_DECK = "analyze --rules vegas,decks=1"


def test_the_json_of_a_game_has_its_return(as_json):
    [game] = as_json("analyze --rules vegas")
    assert (game["return"], game["odds"]) == (pytest.approx(-0.0033027, abs=5e-5), None)
    assert game["dealer"]["A"]["blackjack"] == pytest.approx(96 / 311)


def test_the_json_of_a_hand_has_each_moves_value(as_json):
    [game] = as_json("analyze --rules vegas")
    [hand] = as_json("analyze --rules vegas --hand 'T 6' --dealer T")
    assert (hand["return"], hand["best"]) == (game["return"], "surrender")
    assert hand["actions"]["hit"] == pytest.approx(-0.5346756, abs=1e-6)


def test_the_json_of_a_strategy_has_its_odds(as_json):
    [textbook] = as_json("analyze --rules simple --strategy stay-on-16")
    assert textbook["odds"]["win"] == pytest.approx(0.414370, abs=1e-6)


def test_the_chart_is_in_colour_in_a_terminal(blackjack, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    _, out, _ = blackjack("analyze")
    assert len(set(re.findall(r"\x1b\[([0-9;]+)m[HS] ", out))) == 2


def test_a_shoe_without_a_five_gains_its_published_effect_of_removal(as_json):
    shoe = as_json("analyze --rules vegas,max_hands=2 --seen 5")[0]
    assert shoe["return"] - shoe["fresh_return"] == pytest.approx(0.00141, abs=4e-5)
    assert (shoe["cards_left"], shoe["insurance"]) == (311, pytest.approx((96 - 214 / 2) / 310))
    assert "chart" not in shoe


def test_a_shoe_without_aces_shows_none_and_has_no_insurance(blackjack):
    status, out, _ = blackjack(f"{ONE_DECK} --seen 'A A A A'")
    assert (status, "48 cards left" in out, "\nA " in out, "insurance" in out) == (0, True, False, False)


def test_insurance_is_priced_for_two_cards_against_an_ace(as_json):
    assert as_json(f"{ONE_DECK} --hand 'T 6' --dealer A --seen 5")[0]["insurance"] == pytest.approx((15 - 33 / 2) / 48)
    assert as_json(f"{ONE_DECK} --hand 'T 6' --dealer T")[0]["insurance"] is None
    assert as_json(f"{ONE_DECK} --hand 'T 4 2' --dealer A")[0]["insurance"] is None


def test_a_chart_is_refused_for_a_depleted_shoe(blackjack):
    status, _, errors = blackjack("analyze --seen 5 --csv -")
    assert status
    assert "fresh shoe" in errors


def test_a_charlies_chart_says_that_it_goes_by_totals(blackjack):
    assert "Totals only" in blackjack("analyze --rules charlie=5")[1]


def test_a_charlie_is_announced_in_the_terminal(blackjack, stack):
    stack("2S KH 3D AC 2H 4S 5D")
    out = blackjack("play --rules charlie=5", typed="10\nh\nh\nh")[1]
    assert "A charlie: 5 cards without going over 21 win. Net: +10." in out


def test_with_a_hand_the_return_is_that_of_the_shoe_less_the_cards_seen(as_json):
    [hand] = as_json("analyze --rules vegas,max_hands=2 --hand 'T 6' --dealer T --seen 5")
    assert hand["return"] - hand["fresh_return"] == pytest.approx(0.00141, abs=4e-5)


def test_a_hand_is_valued_from_a_shoe_too_short_for_a_whole_round(as_json):
    seen = " ".join("A2345789" * 4 + "T" * 12)
    [hand] = as_json(f"{ONE_DECK} --hand 'T 6' --dealer T --seen '{seen[:-4]}'")
    assert (hand["return"], "stay" in hand["actions"]) == (None, True)
