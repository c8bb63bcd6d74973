"""This module handles /leaderboard."""

from bot.casino.economy import leaderboard
from bot.casino.economy.leaderboard import Period, Ranking
from bot.chat import controls
from bot.chat.pages.leaderboard import PERIODS, TITLES, leaderboard_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import Option, command
from bot.model import Board
from bot.text.messages import _


@command(
    "leaderboard",
    _("See who leads, and your own rank."),
    by=Option(_("What to rank by. Without it, chips."), {board.value: title for board, title in TITLES.items()}),
    period=Option(_("Without it, all time."), {period.value: label for period, label in PERIODS.items()}),
)
async def show_leaderboard(reply: Reply, by: str = "chips", period: str = "all") -> None:
    ranking = await _ranking(reply, Board(by), Period(period), 0)
    await reply.send(leaderboard_page(ranking, reply.who.user_id, reply.who.name), private=False)


@handles(controls.BOARD)
async def turn_page(reply: Reply, asker_id: int, board: Board, period: Period, number: int) -> None:
    ranking = await _ranking(reply, board, period, number)
    page = leaderboard_page(ranking, reply.who.user_id, reply.who.name)
    # The page has its asker's rank on it, so anyone else gets a copy of their own.
    await (reply.show(page) if asker_id == reply.who.user_id else reply.send(page))


@handles(controls.SWITCH_BOARD)
async def switch_board(reply: Reply, asker_id: int, period: Period, board: Board) -> None:
    # A week has no board of chips, so that choice would otherwise come back as profit.
    await turn_page(reply, asker_id, board, Period.ALL if board is Board.CHIPS else period, 0)


@handles(controls.SWITCH_PERIOD)
async def switch_period(reply: Reply, asker_id: int, board: Board, period: Period) -> None:
    await turn_page(reply, asker_id, board, period, 0)


async def _ranking(reply: Reply, board: Board, period: Period, number: int) -> Ranking:
    return await reply.without_leavers(
        lambda: reply.ask(leaderboard.ranking, board, period, number),
        lambda ranking: [] if number else [row.user_id for _rank, row in ranking.rows],
    )
