"""This module advises on an open hand, and values moves and rounds in whole chips, as they are really paid.

The solver is too slow for a transaction, so `advise` runs after `ask` has committed. It is imported late, since NumPy
is slow to load.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bot.casino.context import Context, Request
from bot.casino.play import hands
from bot.casino.play.dealing import is_last_stake
from bot.casino.play.views import Turn
from bot.casino.refusals import Refusal
from bot.store import ledger, rounds
from bot.text.messages import _
from engine import Move, Rules, View

_FLOAT_ERROR = 1e-9


@dataclass(frozen=True, slots=True)
class HintRequest:
    """This is a position to advise on, and the chips left in its player's wallet."""

    view: View
    seat: int
    chips: int


class MoveValue(NamedTuple):
    """This is what one legal move is worth."""

    move: Move
    chips: float
    """The move wins this much on average."""
    is_affordable: bool


class Advice(NamedTuple):
    """This is a hint. The coach counts neither of its two moves as a mistake."""

    move: Move
    """This is the move to make. It is the chart's, except in a long hand under `charlie`, which no chart can show."""
    chart_move: Move
    best_move: Move
    """This does best with the exact cards and chips. Where it is not the chart's move, that is a fine point."""
    values: list[MoveValue]
    """These are all the legal moves, the best first."""


def ask(ctx: Context, who: Request, turn: Turn | None = None) -> HintRequest:
    """Return the member's open position, and note that its next move is made with a hint."""
    if not ctx.settings.hints:
        raise Refusal(_("Hints are turned off on this server. /strategy still shows the chart."))
    stored, seat = hands.decision(ctx, who, turn)
    rounds.set_hinted(ctx, stored.seats[seat], True)
    return HintRequest(stored.played.view(), seat, ledger.balance(ctx, who.user_id) or 0)


def advise(request: HintRequest) -> Advice:
    """Return the move to make among those that the player can afford, and what every move is worth."""
    view, seat = request.view, request.seat
    mine = view.seats[seat]
    if is_last_stake(view.legal_moves[seat], mine.bet, request.chips):
        values = move_values_on_last_stake(view, seat)
    else:
        values = move_values_in_chips(view, seat)
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    affordable = [move for move in ranked if mine.cost(move) <= request.chips]
    by_chart = chart_move(view, seat, affordable)
    best = affordable[0] if shortfall(values, by_chart, affordable[0], mine.bet) else by_chart
    return Advice(
        best if is_beyond_chart(view, seat) else by_chart,
        by_chart,
        best,
        [MoveValue(move, values[move], move in affordable) for move in ranked],
    )


def chart_move(view: View, seat: int, choices: Collection[Move]) -> Move:
    """Return the one of these moves that /strategy gives. It is the yardstick of hints, grades and questions alike."""
    from engine.solver import basic_chart

    mine = view.seats[seat]
    return basic_chart(view.rules).move(mine.hands[mine.active or 0], view.upcard.value, list(choices))


def is_beyond_chart(view: View, seat: int) -> bool:
    """Return whether the hand is on its way to a charlie, where the chart itself warns that totals are not enough."""
    mine = view.seats[seat]
    return bool(view.rules.charlie) and len(mine.hands[mine.active or 0].cards) > 2


def shortfall(values: dict[Move, float], move: Move, yardstick: Move, bet: int) -> float:
    """Return how many chips less `move` wins on average than `yardstick`, or 0 if it does at least as well."""
    chips = values[yardstick] - values[move]
    return chips if chips > _FLOAT_ERROR * bet else 0.0


class Edge(NamedTuple):
    """This is what the rules make of one bet."""

    expected: float
    """This is a round's mean net, from a fresh shoe, with the best play at this bet and no insurance."""
    rounding: float
    """Rounding payouts down causes this part of it, which is never above zero."""


class ServerOdds(NamedTuple):
    """These are the shares of a bet that perfect play wins within a server's limits. One of the two is always given."""

    unrounded: float | None
    """This is the share for any multiple of `step`, or None if the limits allow no such bet."""
    step: int
    worst: tuple[int, float] | None
    """This is the bet that loses most to rounding, with its share, or None if no allowed bet is rounded."""


class _Surrender(NamedTuple):
    """This is a deal that is best surrendered if nothing is rounded."""

    chance: float
    lead: float
    """Surrender beats the next best move by this much for each chip of the bet."""


def move_values_in_chips(view: View, seat: int) -> dict[Move, float]:
    """Return each legal move's mean net in chips. Insurance is valued as the side bet alone."""
    from engine.solver import move_values

    mine, per_chip = view.seats[seat], move_values(view, seat)
    chips = {move: value * mine.bet for move, value in per_chip.items()}
    if Move.SURRENDER in chips:
        chips[Move.SURRENDER] = float(mine.bet // 2 - mine.bet)
    if Move.INSURE in chips:  # The solver stakes exactly half a chip.
        chips[Move.INSURE] = 2 * per_chip[Move.INSURE] * mine.cost(Move.INSURE)
    return chips


def move_values_on_last_stake(view: View, seat: int) -> dict[Move, float]:
    """Return each move's mean net for a player who can afford a split, but no double or split after it."""
    rules = replace(view.rules, double_after_split=False, max_hands=len(view.seats[seat].hands) + 1)
    return move_values_in_chips(replace(view, rules=rules), seat)


def edge_of_bet(rules: Rules, bet: int) -> Edge:
    """Return what perfect play makes of this bet on average."""
    per_chip, blackjack_wins, surrenders = _odds(rules)
    pay = bet * rules.blackjack_pays
    rounding = blackjack_wins * float(int(pay) - pay)
    if bet % 2:  # A surrender loses half a chip more, unless playing on now loses less.
        rounding -= sum(deal.chance * min(0.5, deal.lead * bet) for deal in surrenders)
    return Edge(per_chip * bet + rounding, rounding)


def server_odds(rules: Rules, min_bet: int, max_bet: int) -> ServerOdds:
    """Return what perfect play makes of the bets that a server allows, once payouts are rounded down."""
    step = math.lcm(rules.blackjack_pays.denominator, 2 if _odds(rules)[2] else 1)
    # Of bets that leave the same remainder, the smallest loses the largest share to rounding.
    bets = range(min_bet, min(min_bet + step, max_bet + 1))
    shares = {bet: edge_of_bet(rules, bet).expected / bet for bet in bets}
    rounded = [bet for bet in bets if bet % step]
    worst_bet = min(rounded, key=shares.__getitem__, default=None)
    return ServerOdds(
        next((shares[bet] for bet in bets if bet % step == 0), None),
        step,
        None if worst_bet is None else (worst_bet, shares[worst_bet]),
    )


@lru_cache(maxsize=1024)
def _odds(rules: Rules) -> tuple[float, float, tuple[_Surrender, ...]]:
    """Return the edge per chip, the chance of a winning blackjack, and the deals that are best surrendered.

    These are cached because the solver keeps only a few whole games, and a new bet must not solve one again.
    """
    from engine.solver.game import expected_return, solve

    game = solve(rules)
    surrenders = []
    for opening in game.openings:
        if Move.SURRENDER not in opening.values:
            continue
        others = [values for move, values in opening.values.items() if move is not Move.SURRENDER]
        for column, live in enumerate(game.hands.live[opening.row]):
            lead = opening.values[Move.SURRENDER][column] - max(values[column] for values in others)
            if lead > 0 and live > 0:
                surrenders.append(_Surrender(float(opening.chance * live), float(lead / live)))
    return expected_return(rules), game.blackjack_wins, tuple(surrenders)
