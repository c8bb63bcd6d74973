"""The best move in a member's open hand. The solver is slow beside a transaction, so `advise` runs after it.

What moves and rounds are worth in chips, as they are really paid.

The solver counts per chip, as if a chip could be halved. It is imported late, since NumPy is slow to load.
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
    view: View
    seat: int
    chips: int


class MoveValue(NamedTuple):
    move: Move
    chips: float
    """What it wins on average."""
    is_affordable: bool


def ask(ctx: Context, who: Request, turn: Turn | None = None) -> HintRequest:
    if not ctx.settings.hints:
        raise Refusal(_("Hints are turned off on this server. /strategy still shows the chart."))
    stored, seat = hands.decision(ctx, who, turn)
    rounds.set_hinted(ctx, stored.seats[seat], True)
    return HintRequest(stored.played.view(), seat, ledger.balance(ctx, who.user_id) or 0)


def advise(question: HintRequest) -> list[MoveValue]:
    """Every legal move, the best first."""
    mine = question.view.seats[question.seat]
    if is_last_stake(question.view.legal_moves[question.seat], mine.bet, question.chips):
        values = on_last_stake(question.view, question.seat)
    else:
        values = of_moves(question.view, question.seat)
    options = (MoveValue(move, value, mine.cost(move) <= question.chips) for move, value in values.items())
    return sorted(options, key=lambda option: -option.chips)


def best_move(options: list[MoveValue]) -> Move:
    """Of those that the player can afford."""
    return next(option.move for option in options if option.is_affordable)


class Edge(NamedTuple):
    expected: float
    """A round's mean net, from a fresh shoe, with the best play at this bet and no insurance."""
    rounding: float
    """The part of it that whole chips cause. Never above zero."""


class _Surrender(NamedTuple):
    """A deal that is best surrendered if nothing is rounded."""

    chance: float
    lead: float
    """Over the next best move, per chip."""


def of_moves(view: View, seat: int) -> dict[Move, float]:
    """Each legal move's mean net. Insurance is valued as the side bet alone."""
    from engine.solver import move_values

    mine, per_chip = view.seats[seat], move_values(view, seat)
    chips = {move: value * mine.bet for move, value in per_chip.items()}
    if Move.SURRENDER in chips:
        chips[Move.SURRENDER] = float(mine.bet // 2 - mine.bet)
    if Move.INSURE in chips:  # The solver stakes exactly half a chip.
        chips[Move.INSURE] = 2 * per_chip[Move.INSURE] * mine.cost(Move.INSURE)
    return chips


def on_last_stake(view: View, seat: int) -> dict[Move, float]:
    """The same for a player who can afford a split, but no double or split after it."""
    rules = replace(view.rules, double_after_split=False, max_hands=len(view.seats[seat].hands) + 1)
    return of_moves(replace(view, rules=rules), seat)


def of_round(rules: Rules, bet: int) -> Edge:
    per_chip, blackjack_wins, surrenders = _odds(rules)
    pay = bet * rules.blackjack_pays
    rounding = blackjack_wins * float(int(pay) - pay)
    if bet % 2:  # A surrender loses half a chip more, unless playing on now loses less.
        rounding -= sum(deal.chance * min(0.5, deal.lead * bet) for deal in surrenders)
    return Edge(per_chip * bet + rounding, rounding)


@lru_cache(maxsize=1024)
def _odds(rules: Rules) -> tuple[float, float, tuple[_Surrender, ...]]:
    """All that any bet's edge needs. The solver keeps only a few whole games, and a new bet must not solve again."""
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
