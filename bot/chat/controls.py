"""Declares every button, menu and form, by its name and the types of its arguments.

A page builds an id with `.id(…)`, and `routing.handles` ties a handler to it; mypy checks both against these types. An
id holds all that its handler needs, so it works after a restart. Old messages keep theirs, so a control whose
arguments change needs a new name.
"""

from dataclasses import dataclass
from typing import Generic, TypeVarTuple

from bot.casino.economy.leaderboard import Period
from bot.casino.play.views import BetOffer
from bot.model import Board, Look
from engine import Move

_Arguments = TypeVarTuple("_Arguments")

Counts = tuple[int, ...]


@dataclass(frozen=True)
class Control(Generic[*_Arguments]):
    name: str

    def id(self, *arguments: *_Arguments) -> str:
        return ":".join([self.name, *map(_written, arguments)])


class AdminControl(Control[*_Arguments]):
    """An admin's control is on a private page of /casino or /moderate.

    The router serves only its asker, and for a short time.
    """


IN_CONTEST = "in"


def in_contest(contest_id: int, control_id: str) -> str:
    """Return the id of the same control, acting on a contest's casino and not on the wallet."""
    return f"{IN_CONTEST}:{contest_id}:{control_id}"


def _written(argument: object) -> str:
    return ",".join(map(str, argument)) if isinstance(argument, tuple) else str(argument)


MOVE = Control[int, Counts, Move]("move")  # The round, and the moves that each seat had made.
HINT = Control[int, Counts]("hint")
OWN_HAND = Control[*tuple[()]]("own-hand")
DUEL_HAND = Control[int]("duel-hand")  # The contest.
BET_AGAIN = Control[int]("again")
BET = Control[BetOffer, str]("bet")
CONFIRM_BET = Control[BetOffer, int]("large-bet")  # A bet of most of the wallet.
ASK_BET = Control[BetOffer]("ask-amount")
TYPED_BET = Control[BetOffer]("bet")  # A form, whose text is the last argument of BET.
DAILY = Control[int]("daily")  # Whose message it is on.
RESCUE = Control[int]("rescue")  # Whose message it is on.
OPEN_COMMAND = Control[str]("open")  # A slash command's name.
PICK_COMMAND = Control[*tuple[()]]("open")
HELP = Control[str]("help")  # A topic, or "" for the first page.
PICK_HELP = Control[*tuple[()]]("help")

JOIN = Control[int, int]("join")  # The table and its round.
JOIN_WITH = Control[int, int, int]("join")  # And a bet.
CONFIRM_JOIN = Control[int, int, int]("large-join")  # The same, for a bet of most of the wallet.
OPEN_TABLE = Control[str]("new-table")  # The bet.
ASK_OPENING_BET = Control[*tuple[()]]("ask-new-table")
TYPED_OPENING_BET = Control[*tuple[()]]("new-table")  # A form, whose text is the argument of OPEN_TABLE.
OPEN_ANOTHER_TABLE = Control[int]("table")  # The bet. It opens one although a table in the channel has room.
CONFIRM_TABLE = Control[int]("large-table")  # The same, for a bet of most of the wallet.
SHOW_COMMITMENT = Control[str]("commitment")  # The commitment itself.
ASK_TABLE_BET = Control[int, int]("ask-bet")
LEAVE = Control[int, int]("leave")
DEAL = Control[int, int]("deal")

PICK_OPPONENT = Control[*tuple[()]]("opponent")  # A menu, whose choice is the member.
ACCEPT_DUEL = Control[int]("accept")  # The contest.
DECLINE_DUEL = Control[int]("decline")
REMATCH = Control[int]("rematch")
CONFIRM_ACCEPT = Control[int]("large-accept")  # ACCEPT_DUEL, for a stake of most of the wallet.
CONFIRM_REMATCH = Control[int, int]("large-rematch")  # The contest, and such a stake.
OFFER_DUEL = Control[int, int]("offer-duel")  # The opponent, or 0 for anyone, and the stake.
ASK_RESIGN = Control[int]("ask-resign")  # The contest.
RESIGN = Control[int]("resign")
DUEL_BET = Control[int, int, str]("duel-bet")  # And the hands played before it.
ASK_DUEL_BET = Control[int, int]("ask-duel-bet")
TYPED_DUEL_BET = Control[int, int]("duel-bet")
DUEL_MOVE = Control[int, int, Counts, Move]("duel-move")
ENTER = Control[int]("enter")
CONFIRM_ENTER = Control[int]("large-enter")  # The same, for a stake of most of the wallet.
TOURNAMENT = Control[int]("standings")
CONTEST_HAND = Control[int]("contest-hand")
CONTEST_HANDS = Control[int]("contest-hands")

HISTORY = Control[int]("history")  # The cursor of a page.
PICK_ROUND = Control[int, int]("step")  # A menu, whose choice is the last argument of STEP.
STEP = Control[int, int, int]("step")  # That cursor, the moves to show, and the round.
BOARD = Control[int, Board, Period, int]("board")  # Its asker, and last the page.
PICK_BOARD = Control[int, Period]("switch-board")  # A menu, whose choice is the last argument of SWITCH_BOARD.
SWITCH_BOARD = Control[int, Period, Board]("switch-board")
PICK_PERIOD = Control[int, Board]("switch-period")
SWITCH_PERIOD = Control[int, Board, Period]("switch-period")

ALL_RULES = Control[*tuple[()]]("all-rules")
STRATEGY_TEXT = Control[*tuple[()]]("strategy-text")
STATS_DETAILS = Control[int]("stats-details")  # Whose.
ACHIEVEMENTS = Control[int]("achievements")  # Whose.

CHALLENGE = Control[int]("challenge")  # Its fingerprint.
ANSWER_CHALLENGE = Control[int, int, Move]("answer")  # And which question, from 0.
SHARE_CHALLENGE = Control[int]("share")
YESTERDAY = Control[int]("yesterday")
PRACTICE = Control[*tuple[()]]("practice")
ANSWER_PRACTICE = Control[int, int, str, int, Move]("drill")  # The rules' fingerprint, the turn, and the cell.
MASTERY = Control[*tuple[()]]("mastery")

ASK_SEED = Control[int]("ask-seed")  # The shoe.
SEED = Control[int]("seed")
RETIRE = Control[int]("retire")
RECEIPT = Control[int]("receipt")
EXPLAIN_FAIRNESS = Control[*tuple[()]]("how-fair")

SHOP = Control[str, int]("shop")  # The section, or "" for the front, and the page.
PICK_LOOK = Control[str]("look")  # A menu, named since two share a message. Its choice is the last argument of LOOK.
LOOK = Control[str, Look]("look")
PICK_ROLE = Control[*tuple[()]]("role")  # A menu, whose choice is the argument of ROLE.
ROLE = Control[int]("role")
BUY = Control[int]("buy")  # The confirmation.

ASK_BREAK = Control[*tuple[()]]("ask-break")
SPREAD_BREAK = Control[int]("break-everywhere")  # When it ends.
DOWNLOAD = Control[*tuple[()]]("download")
WHAT_IS_STORED = Control[*tuple[()]]("stored")
WHAT_IS_KEPT = Control[*tuple[()]]("kept")
ASK_DELETE = Control[*tuple[()]]("ask-delete")
ASK_DELETE_EVERYWHERE = Control[*tuple[()]]("ask-delete-everywhere")
TAKE_DROP = Control[int]("take-drop")

CONFIRM_BREAK = Control[int]("break")  # The confirmation.
CONFIRM_DELETE = Control[int]("delete")
CONFIRM_DELETE_EVERYWHERE = Control[int]("delete-everywhere")
CANCEL = Control[int]("cancel")  # On admins' pages too: all that it can do is to drop its presser's own confirmation.

COMMAND_OF = {
    OPEN_TABLE.name: "table",
    PICK_OPPONENT.name: "duel",
    REMATCH.name: "duel",
    CONFIRM_REMATCH.name: "duel",
    BOARD.name: "leaderboard",
    PICK_BOARD.name: "leaderboard",
    PICK_PERIOD.name: "leaderboard",
    SHARE_CHALLENGE.name: "challenge",
    BUY.name: "shop",
    **{each.name: "privacy" for each in (DOWNLOAD, WHAT_IS_STORED, WHAT_IS_KEPT, ASK_DELETE, CONFIRM_DELETE, CANCEL)},
    **{each.name: "privacy" for each in (ASK_DELETE_EVERYWHERE, CONFIRM_DELETE_EVERYWHERE)},
}
"""These controls do what a command does, so they work exactly where that command is turned on."""

SETUP = AdminControl[str]("setup")  # The step.
PREVIEW_RULES = AdminControl[*tuple[()]]("preview-rules")  # A menu, whose choice is the rules.
PREVIEW_STEADY = AdminControl[*tuple[()]]("preview-steady")
APPLY_STEADY = AdminControl[int]("steady")  # The daily bonus that was shown.
APPLY_SETTING = AdminControl[str, str]("apply")  # A setting's name and its value.
CHOOSE_SETTING = AdminControl[str]("apply")  # A menu or a form, which gives the value.
ASK_ZONE = AdminControl[*tuple[()]]("other-zone")
SEARCH_ZONE = AdminControl[*tuple[()]]("search-zone")  # A form, whose text is the search.

SETTINGS = AdminControl[*tuple[()]]("settings")
SHOW_SETTING = AdminControl[*tuple[()]]("show-setting")  # A menu, whose choice is the setting.
APPLY_ZONE = AdminControl[str]("zone")
CHOOSE_ZONE = AdminControl[*tuple[()]]("zone")  # A menu, whose choice is the argument of APPLY_ZONE.

LOG = AdminControl[int, int, str]("log")  # The page, and the member and the kind of action that it is limited to.
RESTRICTED = AdminControl[int]("restricted")  # The page.
ROLES_ON_SALE = AdminControl[int]("on-sale")  # The page.
PICK_OFF_SALE = AdminControl[*tuple[()]]("off-sale")  # A menu, whose choice is the argument of OFF_SALE.
OFF_SALE = AdminControl[int]("off-sale")  # The role.
PURCHASES = AdminControl[int, int]("purchases")  # Whose, and the page.
PICK_REFUND = AdminControl[*tuple[()]]("ask-refund")  # A menu, whose choice is the argument of ASK_REFUND.
ASK_REFUND = AdminControl[int]("ask-refund")  # The purchase.
CONFIRM_REFUND = AdminControl[int]("refund")  # The confirmation.
UNDO_CHOICES = AdminControl[int]("undoable")
PICK_UNDO = AdminControl[*tuple[()]]("ask-undo")  # A menu, whose choice is the argument of ASK_UNDO.
ASK_UNDO = AdminControl[int]("ask-undo")  # The entry of the log.

CONFIRM_IMPORT = AdminControl[int]("import")  # The confirmation.
CONFIRM_RULES = AdminControl[int]("rules")
CONFIRM_GRANT = AdminControl[int]("grant")
CONFIRM_DROP = AdminControl[int]("drop")
CONFIRM_UNDO = AdminControl[int]("undo")
ECONOMY_DETAILS = AdminControl[*tuple[()]]("economy-details")
CONFIRM_SEASON = AdminControl[int]("season")
CONFIRM_TOURNAMENT = AdminControl[int]("tournament")
CONFIRM_TOURNAMENT_CHANGE = AdminControl[int]("change-tournament")
CONFIRM_CALL_OFF = AdminControl[int]("call-off")
