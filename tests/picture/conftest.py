"""These fixtures watch what is drawn."""

import numpy as np
import pytest

from bot.picture import hands, shared, sprites
from bot.picture.canvas import Canvas
from bot.picture.cards import INDEX_HEIGHT, INDEX_WIDTH
from bot.picture.felts import RAIL
from tests.picture.rounds import draw_round, opened, record


@pytest.fixture
def lettered(monkeypatch):
    """Give a function that draws, and returns each line of text that was set."""
    lines = record(monkeypatch, sprites, "letters")

    def draw(function, *arguments, **options):
        lines.clear()
        for cached in (sprites.label, sprites.fitted_label, sprites.pill, shared._header):
            cached.cache_clear()
        function(*arguments, **options)
        return {text for text, *_ in lines}

    return draw


@pytest.fixture
def draw_checked(monkeypatch):
    """Give a function that draws, and checks that no card's index, panel's border or other sprite is covered."""
    puts, cards = record(monkeypatch, Canvas, "put"), record(monkeypatch, hands, "card_sprite")

    def draw(function, *arguments, **options):
        puts.clear()
        cards.clear()
        picture = function(*arguments, **options)
        final = np.array(opened(picture))
        height, width = final.shape
        assert height < width
        assert len(picture.alt) <= 1024
        for _, sprite, x, y, _ in puts:
            assert RAIL <= x <= width - RAIL - sprite.width
            assert RAIL <= y <= height - RAIL - sprite.height
            is_intact = final[y : y + sprite.height, x : x + sprite.width] == np.array(sprite.pixels)
            if sprite.mask:
                is_intact |= ~np.array(sprite.mask)
            if any(sprite is drawn for *_, drawn in cards):
                is_intact = is_intact[: int(sprite.width * INDEX_HEIGHT), : int(sprite.width * INDEX_WIDTH)]
            elif sprite.mask:
                is_intact[3:-3, 3:-3] = True
            assert is_intact.all(), f"the sprite at {x}, {y} is covered"
        if function is draw_round:
            view = arguments[0]
            held = [card for seat in view.seats for hand in seat.hands for card in hand.cards]
            assert [card for card, *_ in cards] == [None] * view.has_face_down + [*view.dealer.cards, *held]
        return picture

    return draw
