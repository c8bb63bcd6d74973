import pytest

from engine import Rules
from engine.lab import strategy_chart
from tests.engine.examples import view_of


@pytest.mark.parametrize(
    ("rules", "name", "cards", "move"),
    [
        ("simple", "stay-on-16", "TS 9H 5D 9C", "hit"),
        ("simple", "Stand on 16", "TS 9H 6D 9C", "stay"),
        ("classic", "mimic-dealer", "TS 9H 7D 9C", "hit"),
        ("vegas", "mimic-dealer", "AS 9H 6D 9C", "stay"),
        ("downtown", "mimic-dealer", "AS 9H 6D 9C", "hit"),
        ("downtown", "mimic-dealer", "TS 9H 7D 9C", "stay"),
        ("vegas", "never-bust", "6S 9H 5D 9C", "hit"),
        ("vegas", "never-bust", "TS 9H 2D 9C", "stay"),
        ("vegas", "never-bust", "AS 9H 6D 9C", "hit"),
    ],
)
def test_a_named_strategy_makes_its_move(rules, name, cards, move):
    assert strategy_chart(Rules.parse(rules), name)(view_of(rules, cards)) == move
