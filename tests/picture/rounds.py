"""These helpers make rounds to draw, and read the pictures back."""

import random
from functools import partial
from io import BytesIO

from PIL import Image

import bot.picture
from bot.picture import SeatLabel
from bot.text.language import ENGLISH
from engine import Rules, Shoe, act, deal

NAMES = ["Ada", "Zoë Ångström", "山田太郎", "W" * 32, "jp_99", "Дмитрий", "🎲" * 32]
TRILLION = 10**12
LABELS = [SeatLabel(number, name, (4 - number) * 999_999) for number, name in enumerate(NAMES, start=1)]

draw_round, draw_lobby = (
    partial(bot.picture.draw_round, ENGLISH),
    partial(bot.picture.draw_lobby, ENGLISH, rules=Rules()),
)


def play(rules, shoe, moves="", bets=(10,)):
    """Return the view of a round after these moves, each made by the first seat that may move."""
    now = deal(Rules.parse(rules), Shoe.stacked(shoe), bets)
    for move in moves.split():
        now = act(now, move, next(seat for seat in range(len(bets)) if now.legal_moves(seat)))
    return now.view()


def random_view(seed, seats):
    chance = random.Random(seed)
    rules = Rules.parse(
        chance.choice(["classic", "vegas", "european", "simple,decks=6", "vegas,charlie=5,hit_split_aces=yes"])
    )
    bets = [chance.randint(1, 10 ** chance.randint(1, 12)) for _ in range(seats)]
    now = deal(rules, Shoe.seeded(rules.decks, str(seed)), bets)
    while not now.is_over and chance.random() > 0.2 / seats:
        seat = chance.choice([seat for seat in range(seats) if now.legal_moves(seat)])
        legal = now.legal_moves(seat)
        now = act(now, "split" if "split" in legal else chance.choice(legal), seat)
    return now.view()


def opened(picture):
    """Return a picture as a Pillow image."""
    return Image.open(BytesIO(picture.data))


def record(monkeypatch, owner, name):
    """Return a list that gains the arguments and the result of each call."""
    calls, real = [], getattr(owner, name)

    def spy(*arguments):
        calls.append((*arguments, real(*arguments)))
        return calls[-1][-1]

    monkeypatch.setattr(owner, name, spy)
    return calls
