"""`play` and `practice`."""

import re
from pathlib import Path

import pytest


@pytest.fixture
def play(blackjack):
    def run(arguments, *lines):
        status, out, _ = blackjack(f"play {arguments}", typed="\n".join(lines))
        assert status == 0
        return out

    return run


@pytest.mark.parametrize("hit", ["hit", "h", "/hit", " HIT\r"])
def test_nonsense_is_explained_and_the_round_goes_on(play, stack, hit):
    stack("TS 9H 6D 9C 4S")
    out = play("50", "lots", "", "51", "10", "dance", "double", hit, "stay", "-1", "10")
    for words in ("not a number", "too few", "not a move", "You can hit or stay", "Your 20 beats the dealer's 18"):
        assert words in out
    assert out.endswith("Rounds: 1 (1 won, 0 tied, 0 lost)\nChips: 60 (+10)\n")


def test_any_chips_can_be_bet_and_the_game_ends_when_they_are_gone(play, stack):
    stack("TS TH 6D 9C")
    assert "Your chips are gone" in play("1m", "1,000,000", "s", "5")


def test_the_end_of_input_settles_the_hand(play, stack):
    stack("TS 9H 6D AC")
    assert play("100 --rules vegas", "10").endswith("Chips: 90 (-10)\n")


def test_a_hint_gives_the_best_move(play, stack):
    stack("6S TH 5D 6C")
    assert "Best move: double" in play("--rules vegas", "10", "hint")


def test_a_shoe_ends_at_ten_cards(play):
    out = play("--seed 7", *["1", "stay"] * 100)
    assert "reached its cut" in out
    rounds = re.findall(r"Dealer: ([^?\n]+) \(.*\n  You: +(.+) \(", out)
    dealt = [len(f"{dealer} {mine}".split()) for dealer, mine in rounds]
    assert 208 - sum(dealt) <= 10 < 208 - sum(dealt[:-1])


def test_a_seed_repeats_the_shoe_whatever_else_is_typed(play):
    out = play("--seed 7", *["1", "stay"] * 100)
    assert re.findall(r"Dealer: .*", play("--seed 7", "what?", *["1", "stay"] * 100)) == re.findall(r"Dealer: .*", out)


def test_a_shoe_that_is_always_shuffled_never_ends(play):
    assert "Rounds: 60 " in play("--rules simple", *["1", "stay"] * 60)


@pytest.mark.parametrize("chips", ["0", "-5", "many"])
def test_bad_chips_get_one_line(blackjack, chips):
    status, out, err = blackjack(f"play {chips}")
    assert (status, out, len(err.splitlines())) == (1, "", 1)


PRACTICE, ANSWERS = "practice --rules vegas --seed 1", "h\nwhat\ninsure\ns\n"


def test_a_seed_repeats_the_practice(blackjack):
    first, second = (blackjack(PRACTICE, typed=ANSWERS) for _ in range(2))
    assert (first[0], first) == (0, second)


def test_practice_counts_only_legal_moves_as_answers(blackjack):
    out = blackjack(PRACTICE, typed=ANSWERS)[1]
    for words in ("is not a move", "You cannot insure", " of 2. "):
        assert words in out


def test_practice_keeps_nothing(blackjack):
    blackjack(PRACTICE, typed=ANSWERS)
    assert [path.name for path in Path().iterdir()] == ["file"]
