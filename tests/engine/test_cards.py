import pytest

from engine import Card, Hand, ParseError, Shoe


def test_each_rank_has_its_value():
    assert [Card(rank, "S").value for rank in "A23456789TJQK"] == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


@pytest.mark.parametrize("text", ["TH", "th", "10H", "10h", "10♥", "T♡", "10♥\ufe0f", " TH "])
def test_a_card_is_read_as_people_write_it(text):
    assert Card.parse(text) == Card("T", "H")


def test_suit_symbols_match_their_letters():
    hand = Hand.parse("a♠, 10♥,q♦  2♣")
    assert str(hand) == "AS TH QD 2C"
    assert [card.face for card in hand.cards] == ["A♠", "10♥", "Q♦", "2♣"]


@pytest.mark.parametrize("text", ["", "T", "1S", "11S", "TX", "ST", "TSS", "100S", "x" * 6000], ids=lambda t: t[:5])
def test_what_is_not_a_card_is_refused_briefly(text):
    with pytest.raises(ParseError, match=r"is not a card\. Write a rank") as refusal:
        Card.parse(text)
    assert len(str(refusal.value)) < 200


@pytest.mark.parametrize(("rank", "suit"), [("1", "S"), ("A", "X"), ("", "S"), ("A2", "S")])
def test_a_card_that_does_not_exist_cannot_be_made(rank, suit):
    with pytest.raises(ParseError):
        Card(rank, suit)


@pytest.mark.parametrize("value", [Card("T", "S"), Shoe.stacked("AS KD")], ids=repr)
def test_a_repr_can_be_pasted_back(value):
    assert eval(repr(value)) == value
