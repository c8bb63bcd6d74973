from collections import Counter

from engine import Shoe
from engine.lab.shuffle import random_key, shuffled


def test_every_order_of_the_cards_is_as_likely():
    orders = Counter(shuffled(Shoe.stacked("AS 2S 3S 4S").cards, random_key(0), shoe) for shoe in range(4800))
    assert len(orders) == 24
    assert sum((count - 200) ** 2 / 200 for count in orders.values()) < 49.7  # Chi-square, 1 in 1,000.
