"""The shuffle, redone from docs/fairness.md alone, and its uniformity."""

import hashlib
import random
from collections import Counter
from itertools import islice, permutations
from types import SimpleNamespace

import pytest

from engine import ParseError, Shoe, commitment
from tests.engine.pages import blocks, table

[SOURCE] = blocks("fairness.md", "python")
VECTOR = dict(table("fairness.md", "what"))
SEEDS = VECTOR["server seed"], VECTOR["player seed"]
# About one eight-deck shuffle in 100,000 drops a number. This server seed's does.
DROPS_A_NUMBER = "seed 51037"


@pytest.fixture(scope="module")
def page():
    names = {}
    exec(SOURCE, names)
    return SimpleNamespace(**names)


def test_the_pages_code_stands_alone_in_twenty_lines():
    assert len(SOURCE.splitlines()) <= 20
    assert "engine" not in SOURCE


def test_the_pages_code_gives_the_pages_vector(page):
    deck = page.shuffle(page.DECK, *SEEDS)
    assert hashlib.sha256(SEEDS[0].encode()).hexdigest() == VECTOR["commitment"]
    assert " ".join(map(str, islice(page.numbers(*SEEDS, "shoe"), 3))) == VECTOR["first numbers"]
    assert deck == VECTOR["one deck"].split()
    assert page.shuffle(deck[:41], *SEEDS, "discards")[:13] == VECTOR["top of its first 41 cards as discards"].split()
    assert page.shuffle(page.DECK * 4, *SEEDS)[:13] == VECTOR["top of four decks"].split()


def test_the_engine_gives_the_pages_vector():
    assert commitment(SEEDS[0]) == VECTOR["commitment"]
    assert str(Shoe.seeded(1, *SEEDS)) == VECTOR["one deck"]


@pytest.mark.parametrize("decks", [1, 4, 8])
@pytest.mark.parametrize("seeds", [SEEDS, ("0f" * 32, "1320000000000000000"), ("clé", " ♠:7 🍀"), (DROPS_A_NUMBER, "")])
def test_the_engine_deals_what_the_page_does_into_the_discards(page, decks, seeds):
    order = page.shuffle(page.DECK * decks, *seeds)
    assert str(Shoe.seeded(decks, *seeds)).split() == order
    position = len(order) - 11
    dealt, _ = Shoe.seeded(decks, *seeds, position).deal(11 + 13)
    assert list(map(str, dealt)) == order[position:] + page.shuffle(order[:position], *seeds, "discards")[:13]


def test_one_of_those_seeds_drops_a_number(page):
    numbers = page.numbers(DROPS_A_NUMBER, "", "shoe")
    assert any(number >= 2**32 - 2**32 % m for m, number in zip(range(416, 1, -1), numbers, strict=False))


def test_no_commitment_is_made_that_would_be_the_shuffles_key(page):
    longest, too_long = "é" * 32, "é" * 32 + "x"
    assert commitment(longest) == hashlib.sha256(longest.encode()).hexdigest()
    published = hashlib.sha256(too_long.encode()).digest()
    assert page.hmac.digest(published, b"any", "sha256") == page.hmac.digest(too_long.encode(), b"any", "sha256")
    with pytest.raises(ParseError, match="over 64 bytes"):
        commitment(too_long)


def fair(cards, seed):
    return Shoe.stacked(cards).shuffled("uniform", str(seed)).cards


def swaps_with_any_place(cards, seed):
    """The usual slip in writing Fisher–Yates."""
    cards, rng = list(cards), random.Random(seed)
    for place in range(len(cards)):
        other = rng.randrange(len(cards))
        cards[place], cards[other] = cards[other], cards[place]
    return tuple(cards)


def chi_squared(counts, cells):
    expected = counts.total() / len(cells)
    return sum((counts[cell] - expected) ** 2 / expected for cell in cells)


@pytest.mark.parametrize(("shuffle", "is_uniform"), [(fair, True), (swaps_with_any_place, False)])
def test_every_order_of_four_cards_is_as_likely(shuffle, is_uniform):
    cards = Shoe.stacked("AS 2S 3S 4S").cards
    counts = Counter(shuffle(cards, seed) for seed in range(6000))
    # The 99.9th percentile for 23 degrees of freedom.
    assert (chi_squared(counts, list(permutations(cards))) < 49.7) is is_uniform


@pytest.mark.parametrize(("shuffle", "is_uniform"), [(fair, True), (swaps_with_any_place, False)])
def test_every_card_of_a_deck_is_as_likely_in_every_place(shuffle, is_uniform):
    deck = Shoe.ordered(1).cards
    counts = Counter(cell for seed in range(2000) for cell in enumerate(shuffle(deck, seed)))
    statistic = chi_squared(counts, [(place, card) for place in range(52) for card in deck])
    # A shuffle uses each card and place once, which scales the statistic by 52/51 and leaves 51² degrees of freedom.
    # 2830 is their 99.9th percentile.
    assert (statistic * 51 / 52 < 2830) is is_uniform
