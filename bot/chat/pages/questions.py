"""This module shows a "What is the best move?" question and its answer, for both the daily challenge and practice."""

from collections.abc import Callable
from functools import partial

from bot.casino.coach.questions import INSURANCE, Question
from bot.chat.pages.hands import cards
from bot.chat.pages.page import LOSS, WIN, Button, Page
from bot.picture import Caption, Picture, draw_round
from bot.text import game
from bot.text.game import MOVES
from bot.text.messages import Text, _, layout, lines, ngettext, pgettext, raw
from engine import Move


def question_page(question: Question, title: Text, control_id: Callable[[Move], str]) -> Page:
    """Ask the question, with a button for each move. They all look alike, so that none gives a hint."""
    asked = _("Insure against a blackjack?") if question.cell == INSURANCE else _("What is the best move?")
    buttons = [Button(MOVES[move].label, control_id(move)) for move in question.view.legal_moves[0]]
    return Page(lines(position(question), asked), title, buttons, picture=_picture(question, raw("?")))


def answer_page(question: Question, chosen: Move, buttons: list[Button]) -> Page:
    """Say whether the chosen move was the best, and what it cost, or what the nearest wrong move would have."""
    best = question.best if question.costs[chosen] else chosen
    title = layout("✓ {}", _("Right: {move}", move=MOVES[best].name))
    if best is not chosen:
        title = layout("✗ {}", _("The best move is to {move}", move=MOVES[best].name))
    wrong = [chosen] if question.costs[chosen] else [move for move, cost in question.costs.items() if cost][:1]
    return Page(
        lines(position(question), *(_cost(move, question.costs[move]) for move in wrong)),
        title,
        buttons,
        colour=WIN if best is chosen else LOSS,
        picture=_picture(question, MOVES[best].label),
    )


def position(question: Question) -> Text:
    """Return the question's cards and the dealer's upcard."""
    hand, upcard = question.view.seats[0].hands[0], raw(f"`{question.view.upcard.face}`")
    return _("{cards} ({score}) against {upcard}", cards=cards(hand), score=game.score(hand), upcard=upcard)


def _cost(move: Move, cost: int) -> Text:
    """Say what a wrong move costs on average. `cost` is in hundredths of a chip per 100 bet."""
    label = MOVES[move].label
    if cost < 100:
        return _("**{move}** here costs less than a chip for every 100 that you bet.", move=label)
    return ngettext(
        "**{move}** here costs {count} chip for every 100 that you bet.",
        "**{move}** here costs {count} chips for every 100 that you bet.",
        round(cost / 100),
        move=label,
    )


def _picture(question: Question, answer: Text) -> partial[Picture]:
    return partial(draw_round, view=question.view, caption=Caption(pgettext("in a picture", "BEST MOVE"), answer))
