import pytest

from engine.lab.estimate import estimate_share


def test_a_shares_interval_is_wilsons():
    """The examples of Newcombe (1998), Statistics in Medicine 17."""
    assert estimate_share(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert estimate_share(0, 20)[1:] == pytest.approx((0, 0.1611), abs=5e-5)
