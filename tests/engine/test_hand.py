import pytest

from engine import Hand

SCORES = {
    "2S 8H KD": "20",
    "TS JH": "20",
    "QS KH": "20",
    "AS 8H KD": "19",
    "AS AH": "soft 12",
    "AS AH 9D": "soft 21",
    "AS AH TD": "12",
    "TD AS AH": "12",
    "AS AH AD 6C": "soft 19",
    "AS AH AD AC 7S": "soft 21",
    "AS AH AD AC 8S": "12",
    "AS 6H": "soft 17",
    "AS 6H 9D": "16",
    "AS KH": "blackjack",
    "TS AH": "blackjack",
    "7S 7H 7D": "21",
    "KS QH AD": "21",
    "KS QH 2D": "bust 22",
    "KS QH AD AC": "bust 22",
}


@pytest.mark.parametrize(("cards", "score"), SCORES.items())
def test_a_hand_is_scored_as_a_dealer_calls_it(cards, score):
    assert Hand.parse(cards).score == score


@pytest.mark.parametrize(("cards", "score"), [("AS KH", "11"), ("AS AH 9D", "11"), ("AS KH QD", "21")])
def test_without_soft_aces_an_ace_is_one(cards, score):
    assert Hand.parse(cards, soft_aces=False).score == score


def test_a_hand_takes_rules_as_text():
    hand = Hand.parse("2S 3S 4S 5S 6S")
    assert [hand.is_charlie(f"charlie={cards}") for cards in (5, 6, "no")] == [True, False, False]
