import pytest

from engine import Move
from engine.lab.indices import index_plays


def indices(plays):
    return {(play.hand, play.upcard, play.move): (play.index, play.below) for play in plays}


@pytest.mark.parametrize(
    ("hand", "upcard", "move", "index", "below"),
    [
        ("insurance", "A", Move.INSURE, 3, Move.DECLINE),
        ("hard 16", "T", Move.STAY, 0, Move.HIT),
        ("hard 12", "2", Move.STAY, 3, Move.HIT),
        ("hard 12", "4", Move.STAY, 0, Move.HIT),
        ("hard 16", "9", Move.STAY, 5, Move.HIT),
        ("hard 10", "T", Move.DOUBLE, 4, Move.HIT),
        ("hard 9", "7", Move.DOUBLE, 3, Move.HIT),
        ("pair T", "6", Move.SPLIT, 4, Move.STAY),
    ],
)
def test_hi_lo_has_its_published_indices(hand, upcard, move, index, below):
    """possibly-wrong/blackjack's indices folder has two such lists."""
    found = indices(index_plays("vegas,surrender=no", "hi-lo"))[hand, upcard, move]
    assert found == (pytest.approx(index, abs=1), below)
