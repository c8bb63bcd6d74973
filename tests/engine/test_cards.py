from collections import Counter

import pytest

from engine import Card, EmptyShoe, Hand, Move, ParseError, Shoe

EVERY_CARD = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]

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
def test_a_hand_counts(cards, score):
    assert Hand.parse(cards).score == score


@pytest.mark.parametrize(("cards", "score"), [("AS KH", "11"), ("AS AH 9D", "11"), ("AS KH QD", "21")])
def test_without_soft_aces_an_ace_is_one(cards, score):
    assert Hand.parse(cards, soft_aces=False).score == score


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


@pytest.mark.parametrize(
    ("text", "move"), [("hit", "hit"), (" /Hit ", "hit"), ("STAND", "stay"), ("insurance", "insure")]
)
def test_a_move_is_read_as_people_write_it(text, move):
    assert Move.parse(text) is Move(move)


@pytest.mark.parametrize("decks", range(1, 9))
def test_a_shoe_has_every_card_once_per_deck(decks):
    for shoe in (Shoe.ordered(decks), Shoe.seeded(decks, "seed"), Shoe.ordered(decks).shuffled("seed")):
        assert len(shoe) == 52 * decks
        assert Counter(str(shoe).split()) == dict.fromkeys(EVERY_CARD, decks)


@pytest.mark.parametrize(("decks", "position"), [(0, 0), (9, 0), (1, -1), (1, 53)])
def test_a_shoe_out_of_range_is_refused(decks, position):
    with pytest.raises(ParseError):
        Shoe.seeded(decks, "seed", position=position)


def test_dealing_takes_from_the_top_and_leaves_the_old_shoe_alone():
    shoe = Shoe.stacked("AS 2H 3D")
    cards, rest = shoe.deal(2)
    assert (list(map(str, cards)), str(rest), len(rest)) == (["AS", "2H"], "3D", 1)
    assert str(shoe) == "AS 2H 3D"


def test_picking_takes_one_copy_and_keeps_the_order():
    card, rest = Shoe.stacked("AS 2H 3D 2H").pick("2h")
    assert (str(card), str(rest)) == ("2H", "AS 3D 2H")


def test_a_dealt_card_cannot_be_picked_or_shuffled_back():
    _, rest = Shoe.stacked("AS 2H 3D").draw()
    assert sorted(str(rest.shuffled("seed")).split()) == ["2H", "3D"]
    with pytest.raises(EmptyShoe, match="No AS"):
        rest.pick("AS")


def test_a_position_resumes_a_seeded_shoe():
    assert Shoe.seeded(2, "seed", "mine", position=30).left == Shoe.seeded(2, "seed", "mine").left[30:]


def test_a_seeded_shoe_deals_its_discards_once_and_no_more():
    cards, rest = Shoe.seeded(1, "seed", position=41).deal(52)
    assert sorted(map(str, cards)) == sorted(EVERY_CARD)
    assert len(rest) == 0
    with pytest.raises(EmptyShoe):
        rest.draw()


def test_a_live_shoes_repr_shows_neither_seed_nor_order():
    shoe = Shoe.seeded(1, "hush")
    assert repr(shoe) == "<seeded Shoe, 52 cards left>"
    assert "hush" not in repr(shoe.seeds)
