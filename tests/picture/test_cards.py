"""Cards can be told apart."""

import numpy as np

from bot.picture.cards import INDEX_HEIGHT, INDEX_WIDTH, card_sprite
from engine.cards import DECK


def test_every_card_is_told_by_its_index_alone_without_colour():
    def index(card):
        pixels = np.array(card_sprite(card, 50).pixels)[: int(50 * INDEX_HEIGHT), : int(50 * INDEX_WIDTH)]
        return (pixels == pixels[2, 10]).tobytes()

    assert len({index(card) for card in DECK}) == 52
