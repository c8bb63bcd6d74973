"""This module advises on an open hand, and values moves and rounds in whole chips, as they are really paid.

The solver is too slow for a transaction, so `advise` runs after `ask` has committed. It is imported late, since NumPy
is slow to load.
"""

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


def ask(ctx: Context, who: Request, turn: Turn | None = None) -> HintRequest:
    """Return the member's open position, and note that its next move is made with a hint."""
    if not ctx.settings.hints:
        raise Refusal(_("Hints are turned off on this server. /strategy still shows the chart."))
    stored, seat = hands.decision(ctx, who, turn)
    rounds.set_hinted(ctx, stored.seats[seat], True)
    return HintRequest(stored.played.view(), seat, ledger.balance(ctx, who.user_id) or 0)


def advise(question: HintRequest) -> list[MoveValue]:
    """Every legal move, the best first."""
    mine = question.view.seats[question.seat]
    if is_last_stake(question.view.legal_moves[question.seat], mine.bet, question.chips):
        values = move_values_on_last_stake(question.view, question.seat)
    else:
        values = move_values_in_chips(question.view, question.seat)
    options = (MoveValue(move, value, mine.cost(move) <= question.chips) for move, value in values.items())
    return sorted(options, key=lambda option: -option.chips)


def best_move(options: list[MoveValue]) -> Move:
    """Of those that the player can afford."""
    return next(option.move for option in options if option.is_affordable)


class Edge(NamedTuple):
    """This is what the rules make of one bet."""

    expected: float
    """This is a round's mean net, from a fresh shoe, with the best play at this bet and no insurance."""
    rounding: float
    """Rounding payouts down causes this part of it, which is never above zero."""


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
