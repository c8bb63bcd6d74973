"""Make the rule sets, charts and rounds that several test files play with."""

from functools import reduce

from engine import Move, Rules, Shoe, act, deal
from engine.lab.counts import INSURANCE, IndexPlay
from engine.solver import Chart
from engine.solver.chart import CELLS, row_names

PLAYS = (
    IndexPlay(INSURANCE, "A", Move.INSURE, 3, Move.DECLINE),
    IndexPlay("hard 16", "T", Move.STAY, 0, Move.HIT),
    IndexPlay("hard 16", "T", Move.SURRENDER, -3, Move.HIT),
    IndexPlay("pair T", "6", Move.SPLIT, 4, Move.STAY),
    IndexPlay("hard 10", "T", Move.DOUBLE, 4, Move.HIT),
)
YES_NO = ["yes", "no"]
VALUES = {
    "decks": [1, 1, 1, 2, 3, 8],
    "soft_aces": YES_NO,
    "dealer_stays": [16, 17, 18, 19],
    "hit_soft": YES_NO,
    "hole_card": ["hidden", "peek", "none"],
    "blackjack_pays": ["3:2", "6:5", "1:1", "2:1"],
    "auto_stay": YES_NO,
    "double": ["no", "any", "9-11", "10-11"],
    "double_after_split": YES_NO,
    "max_hands": [1, 2, 3, 4],
    "resplit_aces": YES_NO,
    "hit_split_aces": YES_NO,
    "charlie": ["no", 5, 5, 6, 7],
    "surrender": YES_NO,
    "insurance": YES_NO,
    "reshuffle_at": [10, 10, 11, 30, "always"],
}


def random_rules(rng):
    preset = rng.choice(["classic", "simple", "vegas", "downtown", "european"])
    overrides = [f"{key}={rng.choice(values)}" for key, values in VALUES.items() if rng.random() < 0.7]
    return Rules.parse(",".join([preset, *overrides]))


def play_out(start, rng, favourites):
    """Every state of a round. Seats move in random order, and make the first favourite that they can."""
    states = [now := start]
    while not now.is_over:
        seat = rng.choice([seat for seat in range(len(now.seats)) if now.legal_moves(seat)])
        legal = now.legal_moves(seat)
        move = next((move for move in favourites if move in legal), rng.choice(legal))
        states.append(now := act(now, move, seat))
    return states


def random_chart(rules, rng):
    unpaired = [code for code in CELLS if code not in ("P", "Rp")]
    pairs = ["P", "P", "P", *CELLS]
    return Chart({row: tuple(rng.choices(pairs if "pair" in row else unpaired, k=10)) for row in row_names(rules)})


def view_of(rules, cards, moves="", seats=1):
    return reduce(act, moves.split(), deal(Rules.parse(rules), Shoe.stacked(cards), [10] * seats)).view()
