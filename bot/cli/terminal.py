"""Shows a round in the terminal, and reads what the player types."""

import io
import sys
from contextlib import suppress

from bot.text.game import dealer_score, explain, explain_insurance
from bot.text.language import ENGLISH
from engine import Hand, IllegalMove, Move, View

_SHORT_MOVES = {"h": "hit", "s": "stay", "d": "double", "p": "split", "r": "surrender", "i": "insure", "n": "decline"}
_OTHER_MOVES = {"y": "insure", "yes": "insure", "no": "decline"}


def has_keyboard() -> bool:
    """Return whether standard input is a terminal, at which someone can answer.

    Windows says that NUL, a service's input, is one. But NUL opens as a plain file, and a console does not.
    """
    if sys.platform == "win32" and isinstance(getattr(sys.stdin.buffer, "raw", None), io.FileIO):
        return False
    return sys.stdin.isatty()


def ask(prompt: str) -> str | None:
    """Return a line that the player types, in lower case, or None if they leave."""
    typed = "quit"
    with suppress(EOFError, KeyboardInterrupt):
        typed = input(prompt).strip("\ufeff \t\r")
    if not has_keyboard():
        print(typed[:80])
    typed = typed.lower().removeprefix("/")
    return None if typed in ("q", "quit", "exit") else typed


def move_prompt(view: View) -> str:
    """Return a prompt that lists the legal moves with their letters."""
    letters = {move: letter for letter, move in _SHORT_MOVES.items()}
    return ", ".join(f"{move} ({letters[move]})" for move in view.legal_moves[0]) + "? "


def read_move(typed: str, view: View) -> Move:
    """Return the move that a word or a letter names, or refuse it if it is not legal now."""
    move = Move.parse((_SHORT_MOVES | _OTHER_MOVES).get(typed, typed))
    if move not in view.legal_moves[0]:  # The casino's own refusal would speak of a server.
        raise IllegalMove(move, view.legal_moves[0])
    return move


def show(view: View) -> None:
    """Print the dealer's cards and the player's, and the result if the round is over."""
    seat = view.seats[0]
    face_down = "?? " if view.has_face_down else ""
    print(f"  Dealer: {face_down}{_cards(view.dealer)} ({ENGLISH.plain(dealer_score(view))})")
    for index, hand in enumerate(seat.hands):
        whose = f"Hand {index + 1}:" if len(seat.hands) > 1 else "You:"
        pointer = " <" if len(seat.hands) > 1 and index == seat.active else ""
        print(f"  {whose:<7} {_cards(hand)} ({hand.score}){pointer}")
    if view.is_over:
        reasons = [*(explain(hand, view.dealer) for hand in seat.hands), explain_insurance(seat)]
        print(*(ENGLISH.plain(reason) for reason in reasons if reason), f"Net: {seat.net:+,}.")


def _cards(hand: Hand) -> str:
    has_symbols = (sys.stdout.encoding or "").lower().startswith("utf")
    return " ".join(card.face if has_symbols else str(card) for card in hand.cards)
