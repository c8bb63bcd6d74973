import pytest

from bot.model import shared_ranks


@pytest.mark.parametrize(
    ("scores", "ranks"),
    [([], []), ([9, 8, 7], [1, 2, 3]), ([9, 9, 7, 7, 1], [1, 1, 3, 3, 5]), ([(8, 1), (8, 2), (8, 2)], [1, 2, 2])],
)
def test_equal_scores_share_a_rank(scores, ranks):
    assert shared_ranks(scores) == ranks
