import pytest

from engine import Rules
from engine.solver import dealer_outcomes
from tests.engine.solver.brute_force import BruteForce

NAMES = "A23456789T"


def seen_to_leave(shoe):
    """What has left two decks when they are down to `shoe`."""
    held = (8,) * 9 + (32,)
    return " ".join(" ".join(NAMES[at] * (held[at] - shoe[at])) for at in range(10))


@pytest.mark.parametrize("text", ["hole_card=none", "hole_card=none,dealer_stays=16,hit_soft=yes", "simple"])
def test_the_dealers_outcomes_are_the_brute_forces(text):
    rules = Rules.parse(text)
    for upcard, name in [(1, "A"), (6, "6"), (10, "T")]:
        shoe = tuple(rules.decks * (16 if value == 10 else 4) - (value == upcard) for value in range(1, 11))
        endings = BruteForce(rules, upcard).dealer((upcard,), shoe)
        expected = {{0: "bust", 22: "blackjack"}.get(total, str(total)): chance for total, chance in endings.items()}
        found = {ending: chance for ending, chance in dealer_outcomes(rules)[name].items() if chance}
        assert found == pytest.approx(expected, abs=1e-12)


def test_the_dealer_of_a_depleted_shoe_shows_only_the_cards_left():
    outcomes = dealer_outcomes("decks=2,dealer_stays=17", seen_to_leave((0, 0, 0, 0, 0, 0, 1, 0, 0, 8)))
    assert list(outcomes) == ["7", "T"]
    assert (outcomes["7"]["17"], outcomes["T"]["17"], outcomes["T"]["20"]) == pytest.approx((1, 1 / 8, 7 / 8))
