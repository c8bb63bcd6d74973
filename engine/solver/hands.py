"""Work out what each move is worth, for every hand that can grow from some first cards.

Arrays are [row of draws, upcard], and each entry is multiplied by the chance that its upcard is dealt and that the
round gets as far as the player's turn (`live`). Kept so, a hand's value is the plain average of the hands one card on,
and a peek needs no correction. Divide by `live` for the value that the player faces.
"""

from functools import cache

import numpy as np

from engine import Move, Rules
from engine.solver.dealer import dealer_for
from engine.solver.draws import SIZE, Flags, Floats, draws_within, totals
from engine.solver.values import VALUES, Values, legal_moves


class HandTable:
    """Holds the values of hitting and staying for every hand that grows from `cards` by at most `max_pips`.

    `shoe` still holds the upcard, and no longer holds `cards`.
    """

    def __init__(self, rules: Rules, shoe: Values, cards: Values, upcards: Values, max_pips: int = 21) -> None:
        self.rules = rules
        self.draws = draws = draws_within(min(max_pips, 21 - sum(cards)))
        has_ace = (draws.counts[:, 0] > 0) | (1 in cards)
        self.total, self.is_soft = totals(draws.pips + sum(cards), rules.soft_aces & has_ace)
        self.chance = draws.next_card(shoe)

        dealer = dealer_for(rules, upcards).chances(shoe, draws)
        self.dealt: Floats = dealer.sum(axis=0)
        self.dealer_blackjack: Floats = dealer[-1].copy()
        self.live = self.dealt - self.dealer_blackjack if rules.hole_card == "peek" else self.dealt
        if rules.hole_card == "hidden":  # A blackjack is an ordinary 21.
            dealer[-2] += dealer[-1]
        same, every_row = (self.total - 15).clip(0), np.arange(len(draws.keys))
        self.push: Floats = dealer[same, every_row] * (same > 0)[:, None]
        self.win: Floats = dealer.cumsum(axis=0)[same, every_row] - self.push
        self.is_charlie: Flags = draws.counts[:, SIZE] + len(cards) >= (rules.charlie or np.inf)
        if rules.charlie:  # Only a peek, which `live` leaves out, comes before it.
            self.win[self.is_charlie], self.push[self.is_charlie] = self.live[self.is_charlie], 0

        # Counted in chips that come back, a bust is 0, which is the extra row that a draw with no room leads to.
        stay = np.vstack([2 * self.win + self.push, np.zeros(len(upcards))])
        best, hit = stay.copy(), np.empty_like(self.win)
        for rows in reversed(draws.rows_by_pips):
            hit[rows] = self._one_card_on(best, rows)
            best[rows] = np.maximum(stay[rows], hit[rows])
        self.stay: Floats = stay[:-1] - self.live
        self.hit: Floats = hit - self.live
        self._paid_on_stay = stay

    def _one_card_on(self, paid: Floats, rows: slice) -> Floats:
        """Return the mean of `paid` over the next card, for each of these rows."""
        return (self.chance[rows, None] @ paid[self.draws.after[rows]])[:, 0]

    def value(self, move: Move, row: int) -> Floats:
        """Return a hand's value against each upcard, for any move but a split."""
        values = {Move.HIT: self.hit, Move.STAY: self.stay}
        if move is Move.DOUBLE:
            paid = self._one_card_on(self._paid_on_stay, slice(row, row + 1))
            return np.asarray(2 * (paid[0] - self.live[row]))
        return np.asarray(-self.live[row] / 2 if move is Move.SURRENDER else values[move][row])

    def blackjack(self, row: int) -> Floats:
        """Return what a hand wins against each upcard, if it is a blackjack."""
        return np.asarray(float(self.rules.blackjack_pays) * (self.dealt[row] - self.dealer_blackjack[row]))


def divide_or_zero(part: Floats, whole: Floats) -> Floats:
    """Return part / whole, with 0 where the whole is 0."""
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


def split_value(rules: Rules, shoe: Values, card: int, upcards: Values, hands: int = 1, waiting: int = 0) -> Floats:
    """Return what splitting a pair that has left `shoe` is worth against each upcard.

    The seat has `hands` hands, of which `waiting` lack their second card.

    The solver's one approximation is here: each split hand is valued with just this pair out of the shoe, though a
    resplit takes out more. The chance of each resplit does follow the cards drawn.
    """
    takes_one_card = card == 1 and not rules.hit_split_aces
    one = HandTable(rules, shoe, (card,), upcards, max_pips=10 if takes_one_card else 21)
    by_second = {}
    for second in VALUES:
        moves = legal_moves(rules, (card, second), hands=max(2, rules.max_hands))
        best = np.max([one.value(move, one.draws.row((second,))) for move in moves], axis=0)
        by_second[second] = one.chance[0, second - 1] * best
    paired = one.chance[0, card - 1] * one.live[one.draws.row((card,))]
    as_pair = divide_or_zero(by_second.pop(card), paired)
    as_other = divide_or_zero(np.sum(list(by_second.values()), axis=0), one.live[0] - paired)
    unseen = sum(shoe) - 1
    matches = divide_or_zero(paired, one.live[0]) * unseen

    @cache
    def play(unplayed: int, hands: int, matched: int, drawn: int) -> Floats:
        if not unplayed:
            return np.zeros(len(upcards))
        if_pair = as_pair + play(unplayed - 1, hands, matched + 1, drawn + 1)
        if Move.SPLIT in legal_moves(rules, (card, card), hands):
            if_pair = np.maximum(if_pair, play(unplayed + 1, hands + 1, matched + 1, drawn + 1))
        if_other = as_other + play(unplayed - 1, hands, matched, drawn + 1)
        chance = ((matches - matched) / max(unseen - drawn, 1)).clip(0, 1)
        return np.asarray(chance * if_pair + (1 - chance) * if_other)

    # The waiting hands' own worth is not this move's, but the resplit that it may cost them is.
    return np.asarray((play(waiting + 2, hands + 1, 0, 0) - play(waiting, hands, 0, 0)) * one.live[0])
