"""Define card counts, and a player who departs from a chart by one.

A count gives each card a tag, and the running count is the sum of the tags seen. Bets and plays go by the count's
level: the true count (the running count per unseen deck), or the running count itself if a deck's tags do not sum to 0.
An index play is a move that replaces the chart's from some level up.
"""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Real

from engine import Card, Hand, Move, ParseError, Rules, View
from engine.figures import Figures
from engine.solver import Chart
from engine.solver.chart import pair_row, total_row
from engine.solver.values import NAMES
from engine.text import either, quote

COUNTS = {
    "hi-lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "hi-opt-1": (0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "hi-opt-2": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "omega-2": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
}
"""These are the tags of each named count, for A, 2 to 9 and T."""

MAX_TAG = 5

INSURANCE = "insurance"
"""This is the `hand` of the index play that insures."""

_SPELLINGS = {name.replace("-", ""): name for name in COUNTS}
_TAGS = [halves / 2 if halves % 2 else halves // 2 for halves in range(-2 * MAX_TAG, 2 * MAX_TAG + 1)]
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_EXAMPLE = ",".join(map(str, COUNTS["hi-lo"]))
MAX_LEVEL = 63
"""A level beyond this, either way, is taken as this."""
LEVELS = range(-MAX_LEVEL, MAX_LEVEL + 1)


_SPELLINGS |= {"hiopti": "hi-opt-1", "hioptii": "hi-opt-2", "omegaii": "omega-2"}


@dataclass(frozen=True, slots=True)
class Count:
    """A count says what each card that is shown adds to the running count."""

    name: str
    tags: tuple[float, ...]

    @property
    def per_deck(self) -> float:
        """Return what a whole deck adds to the running count. A balanced count has 0."""
        return 4 * sum(self.tags) + 12 * self.tags[-1]

    def start(self, decks: int) -> float:
        """Return the running count of a fresh shoe. An unbalanced count starts low, and ends a shoe at `per_deck`."""
        return -self.per_deck * (decks - 1)

    def level(self, running: float, unseen: int) -> int:
        """Return the true count, or the running one if the count is unbalanced, rounded down."""
        return int(running // 1 if self.per_deck else running * 52 // unseen)


HI_LO = Count("hi-lo", COUNTS["hi-lo"])


CountLike = str | Sequence[float] | Mapping[str, float] | Count
"""A count is a name; ten tags for A, 2 to 9 and T, as numbers or as text; or tags by card, as a study gives them."""


@dataclass(frozen=True, slots=True)
class IndexPlay(Figures):
    """From the count `index` up, `move` is best for a chart's row against an upcard. Under it, `below` is.

    It only chooses between its two moves, so a cell can have several: 16 against T has one for surrender or hit, and
    one for stay or hit, which serves the hands that may not surrender.
    """

    hand: str
    upcard: str
    move: Move
    index: int
    below: Move
    worth: float = 0.0
    """This is what it adds to the return of basic strategy, with flat bets."""


def read_count(count: CountLike) -> Count:
    """Return the count that a name or ten tags describe."""
    if isinstance(count, Count):
        return Count(count.name, _read_tags(list(count.tags)))
    if isinstance(count, str):
        if name := _SPELLINGS.get(re.sub(r"[-_\s]", "", count.lower())):
            return Count(name, COUNTS[name])
        words = re.findall(r"[^\s,;]+", count.replace("\N{MINUS SIGN}", "-").strip().strip("[]()"))
        if len(words) < 2 or words[0][0].isalpha():
            raise _not_a_count(count)
        tags = _read_in_order([float(word) if re.fullmatch(_NUMBER, word) else word for word in words])
    elif isinstance(count, Mapping) and sorted(map(str, count)) == sorted(NAMES.values()):
        by_card = {str(card): tag for card, tag in count.items()}
        tags = _read_tags([by_card[card] for card in NAMES.values()])
    elif isinstance(count, Iterable) and not isinstance(count, Mapping | Set | bytes):
        tags = _read_in_order(list(count))
    else:
        raise _not_a_count(count)
    return Count(next((name for name in COUNTS if COUNTS[name] == tags), ",".join(map(str, tags))), tags)


def _read_in_order(given: Sequence[object]) -> tuple[float, ...]:
    """Read tags for A, 2 to 9 and T. Refuse a known count with the ace last, as many books list it."""
    tags = _read_tags(given)
    for name, (ace, *others) in COUNTS.items():
        if tags == (*others, ace):
            raise ParseError(f"These are the tags of {name} with the ace last. Put the ace first, or write {name}.")
    return tags


def _read_tags(given: Sequence[object]) -> tuple[float, ...]:
    if len(given) != len(NAMES):
        raise ParseError(f"A count has ten tags, not {len(given)}. Give one each for A, 2 to 9 and T, like {_EXAMPLE}.")
    tags = []
    for card, tag in zip(NAMES.values(), given, strict=True):
        if not isinstance(tag, Real) or tag not in _TAGS:
            shown = quote(f"{tag:g}" if isinstance(tag, float) else tag)
            raise ParseError(
                f"The tag of {card} cannot be {shown}. Give a multiple of 0.5 from -{MAX_TAG} to {MAX_TAG}."
            )
        tags.append(_TAGS[_TAGS.index(float(tag))])
    if len(set(tags)) == 1:
        raise ParseError(f"Tags that are all alike tell no card from another. Give some that differ, like {_EXAMPLE}.")
    return tuple(tags)


def _not_a_count(count: object) -> ParseError:
    return ParseError(
        f"{quote(count)} is not a count. Choose {either(COUNTS)}; or give tags for A, 2 to 9 and T, like {_EXAMPLE}."
    )


def clamped_level(count: Count, running: float, unseen: int) -> int:
    """Return the count's level, within `MAX_LEVEL`. A shoe that has run dry counts as having one unseen card."""
    return max(-MAX_LEVEL, min(count.level(running, max(unseen, 1)), MAX_LEVEL))


def sum_tags(count: Count, cards: Iterable[Card]) -> float:
    return sum([count.tags[card.value - 1] for card in cards])


class CardCounter:
    """A counter is a strategy that follows a chart, as amended by index plays.

    An index play only ever trades one of its two moves for the other. So "stay on 16 against a ten from 0 up" leaves
    alone a hand that the chart surrenders or splits.
    """

    def __init__(self, chart: Chart, count: Count = HI_LO, plays: Iterable[IndexPlay] = ()) -> None:
        self.chart, self.count = chart, count
        self.plays = sorted(plays, key=lambda play: play.index)
        self._by_cell: dict[tuple[str, str], list[IndexPlay]] = {}
        for play in self.plays:
            self._by_cell.setdefault((play.hand, play.upcard), []).append(play)

    def __call__(self, view: View) -> Move:
        seat, legal = view.seats[0], view.legal_moves[0]
        level = self._level(view) if self.plays else 0
        if Move.INSURE in legal:
            return Move.INSURE if level >= self.insures_from(view.rules) else Move.DECLINE
        return self.moves(seat.hands[seat.active or 0], view.upcard.value, legal, [level])[0]

    def moves(self, hand: Hand, upcard: int, legal: Sequence[Move], levels: Sequence[int]) -> list[Move]:
        """Return the move at each of these levels. A pair that may be split goes by its own row."""
        move = self.chart.move(hand, upcard, legal)
        row = pair_row(hand.cards[0].value) if Move.SPLIT in legal else total_row(hand.total, hand.is_soft)
        plays = self._by_cell.get((row, NAMES[upcard]))
        return [_after_index_plays(move, plays, legal, level) for level in levels] if plays else [move] * len(levels)

    def insures_from(self, rules: Rules) -> int:
        """Return the lowest level at which the player insures, or one beyond `MAX_LEVEL` for never."""
        indices = [play.index for play in self.plays if play.hand == INSURANCE and rules.insurance and rules.soft_aces]
        return min(indices, default=MAX_LEVEL + 1)

    def steps(self) -> list[int]:
        """Return the lowest level, and each level from which a hand may be played differently."""
        indices = {play.index for play in self.plays if play.hand != INSURANCE and play.index in LEVELS}
        return sorted({-MAX_LEVEL, *indices})

    def _level(self, view: View) -> int:
        seen, decks = view.seen, view.rules.decks
        return clamped_level(self.count, self.count.start(decks) + sum_tags(self.count, seen), 52 * decks - len(seen))


def _after_index_plays(move: Move, plays: list[IndexPlay], legal: Sequence[Move], level: int) -> Move:
    for play in reversed(plays):
        if level < play.index and move is play.move and play.below in legal:
            move = play.below
    for play in plays:
        if level >= play.index and move is play.below and play.move in legal:
            move = play.move
    return move
