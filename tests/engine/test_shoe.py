from collections import Counter

import pytest

from engine import (
    Card,
    EmptyShoe,
    ParseError,
    Shoe,
    commitment,
)

EVERY_CARD = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]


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


def test_a_number_as_a_seed_is_its_digits():
    assert Shoe.seeded(6, 42, 7) == Shoe.seeded(6, "42", "7")
    assert Shoe.ordered(1).shuffled(42) == Shoe.ordered(1).shuffled("42")
    assert commitment(42) == commitment("42")


def test_a_card_is_picked_by_its_place_among_those_left():
    _, shoe = Shoe.stacked(["AS", "2S", "3S", "2S", "5S"]).draw()
    assert shoe.pick(2) == (Card.parse("2S"), Shoe.stacked("2S 3S 5S"))
