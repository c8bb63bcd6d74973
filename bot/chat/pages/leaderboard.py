"""This module builds the page of /leaderboard."""

from bot.casino.economy.leaderboard import Period, Ranking
from bot.chat import controls
from bot.chat.pages.page import Button, Field, Menu, Page
from bot.model import QUALIFYING, RANKED, Board
from bot.text.formats import member_name, percent, signed
from bot.text.messages import Text, _, layout, lines, ngettext

TITLES = {
    Board.CHIPS: _("Chips"),
    Board.PROFIT: _("Profit from play"),
    Board.WIN_RATE: _("Win rate"),
    Board.SKILL: _("Skill"),
}
PERIODS = {Period.WEEK: _("This week"), Period.LAST_WEEK: _("Last week"), Period.ALL: _("All time")}
_MOST_WINNERS = 3
"""Ties can give a season more winners than fit under a board on a phone."""
_WHO_IS_ON = {
    Board.CHIPS: _("Everyone with a wallet"),
    Board.PROFIT: _("Everyone who has played"),
    Board.WIN_RATE: _("From {least} rounds", least=QUALIFYING),
    Board.SKILL: _("The share of best moves, from {least} decisions", least=QUALIFYING),
}


def leaderboard_page(ranking: Ranking, user_id: int, name: str) -> Page:
    """Show one page of a leaderboard, with the asker's rank first, and menus for the board and the period."""
    board, period, number = ranking.board, ranking.period, ranking.page
    rows = [
        layout("`{}` {} · **{}**", f"{rank:>2}", member_name(row.user_id, row.name), _score(board, row.score))
        for rank, row in ranking.rows
    ]
    mine = layout("**{}: {}**", member_name(user_id, name), _my_place(ranking))
    boards = {each.value: title for each, title in TITLES.items()}
    periods = {each.value: label for each, label in PERIODS.items()}
    page = Page(
        lines(mine, *rows) if rows else _("Nobody is here yet."),
        layout("{} · {}", TITLES[board], PERIODS[period]),
        footer=layout("{} · {}", _WHO_IS_ON[board], _("Page {number}", number=number + 1)),
        menus=[
            Menu(_("Ranked by: {board}", board=TITLES[board]), controls.PICK_BOARD.id(user_id, period), boards),
            Menu(_("Period: {period}", period=PERIODS[period]), controls.PICK_PERIOD.id(user_id, board), periods),
        ],
    )
    if ranking.champions and not number:
        names = (
            layout("`{}` {} · {}", won.place, member_name(won.user_id, won.name), won.chips)
            for won in ranking.champions[:_MOST_WINNERS]
        )
        hidden = len(ranking.champions) - _MOST_WINNERS
        more = ngettext("and {count} more", "and {count} more", hidden) if hidden > 0 else None
        page.fields.append(
            Field(_("Winners of season {number}", number=ranking.champions[0].season), lines(*names, more), True)
        )
    if number or ranking.has_more:
        page.buttons = [
            Button(_("Previous"), controls.BOARD.id(user_id, board, period, number - 1), is_disabled=not number),
            Button(_("Next"), controls.BOARD.id(user_id, board, period, number + 1), is_disabled=not ranking.has_more),
        ]
    return page


def _my_place(ranking: Ranking) -> Text:
    if ranking.is_me_left_out:
        return _("not on this board")
    if ranking.my_score is None:
        return _("not ranked yet")
    score = _score(ranking.board, ranking.my_score)
    if ranking.my_rank is None:
        return _("outside the top {most}, with {score}", most=RANKED, score=score)
    return _("rank {rank}, with {score}", rank=ranking.my_rank, score=score)


def _score(board: Board, score: float) -> Text:
    if board in (Board.WIN_RATE, Board.SKILL):
        return percent(score)
    return signed(int(score)) if board is Board.PROFIT else int(score)
