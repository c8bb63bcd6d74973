"""Every button, menu and form, by its name and the types of its arguments.

A page builds an id with `.id(…)`, and `routing.handles` ties a handler to it; mypy checks both against these types. An
id holds all that its handler needs, so it works after a restart. Old messages keep theirs: none may change.
"""

from dataclasses import dataclass
from typing import Generic, TypeVarTuple

from bot.casino.economy.leaderboard import Board, Period
from engine import Move

_Arguments = TypeVarTuple("_Arguments")

Counts = tuple[int, ...]


@dataclass(frozen=True)
class Control(Generic[*_Arguments]):
    name: str

    def id(self, *arguments: *_Arguments) -> str:
        return ":".join([self.name, *map(_written, arguments)])


def _written(argument: object) -> str:
    return ",".join(map(str, argument)) if isinstance(argument, tuple) else str(argument)


MOVE = Control[int, Counts, Move]("move")  # The round, and the moves that each seat had made.
HINT = Control[int, Counts]("hint")
BET_AGAIN = Control[int]("again")

JOIN = Control[int, int]("join")  # The table and its round.
ASK_TABLE_BET = Control[int, int]("ask-bet")
LEAVE = Control[int, int]("leave")
DEAL = Control[int, int]("deal")

HISTORY = Control[int]("history")  # The mark of a page.
PICK_ROUND = Control[int, int]("step")  # A menu, whose choice is the last argument of STEP.
STEP = Control[int, int, int]("step")  # That mark, the moves to show, and the round.
BOARD = Control[int, Board, Period, int]("board")  # Its asker, and last the page.

ASK_SEED = Control[int]("ask-seed")  # The shoe.
SEED = Control[int]("seed")
RETIRE = Control[int]("retire")
RECEIPT = Control[int]("receipt")

DOWNLOAD = Control[*tuple[()]]("download")
ASK_DELETE = Control[*tuple[()]]("ask-delete")
LOG = Control[int]("log")  # The page.

CONFIRM_BREAK = Control[int]("break")  # The proposal.
CONFIRM_DELETE = Control[int]("delete")
CONFIRM_RULES = Control[int]("rules")
CONFIRM_SEASON = Control[int]("season")
CANCEL = Control[int]("cancel")
