import pytest

from engine import Move


@pytest.mark.parametrize(
    ("text", "move"), [("hit", "hit"), (" /Hit ", "hit"), ("STAND", "stay"), ("insurance", "insure")]
)
def test_a_move_is_read_as_people_write_it(text, move):
    assert Move.parse(text) is Move(move)
