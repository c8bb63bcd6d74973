from pathlib import Path


def test_a_seed_repeats_the_drill_and_nothing_is_kept(blackjack):
    first, second = (blackjack("practice --rules vegas --seed 1", typed="h\nwhat\ninsure\ns\n") for _ in range(2))
    status, out, _ = first
    assert (status, first) == (0, second)
    for words in ("is not a move", "You cannot insure", " of 2. "):
        assert words in out
    assert [path.name for path in Path().iterdir()] == ["file"]
