"""The leaderboards."""

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.casino.leaderboard import QUALIFYING, RANKED, Board, Ranking, ranking
from bot.chat.controls import control
from bot.chat.pages import Button, Page, action, note
from bot.chat.pages.text import member_name, percent
from bot.chat.picture.words import signed
from bot.chat.reply import Reply

_BOARDS = {  # The title, and who is on it.
    Board.CHIPS: ("Chips", "Everyone with a wallet"),
    Board.PROFIT: ("Profit from play", "Everyone who has played"),
    Board.WIN_RATE: ("Win rate", f"From {QUALIFYING} rounds"),
    Board.SKILL: ("Skill", f"The share of best moves, from {QUALIFYING} decisions without a hint"),
}


@app_commands.command()
@app_commands.describe(by="What to rank by. Without it, chips.", period="Without it, all time.")
@app_commands.choices(
    by=[Choice(name=title, value=board.value) for board, (title, _) in _BOARDS.items()],
    period=[Choice(name="This week", value="week"), Choice(name="All time", value="all")],
)
async def leaderboard(interaction: discord.Interaction, by: str = "chips", period: str = "all") -> None:
    """See who leads, and your own rank."""
    async with Reply(interaction) as reply:
        await reply.send(_page(await reply.ask(ranking, Board(by), period == "week"), reply), private=False)


@control("board")
async def turn_page(reply: Reply, asker_id: str, board: str, period: str, number: str) -> None:
    page = _page(await reply.ask(ranking, Board(board), period == "week", int(number)), reply)
    # The page has its asker's rank on it, so anyone else gets a copy of their own.
    await (reply.show(page) if int(asker_id) == reply.who.user_id else reply.send(page))


def _page(found: Ranking, reply: Reply) -> Page:
    title, scope = _BOARDS[found.board]
    lines = [
        f"`{rank:>2}` {member_name(row.user_id, row.name)} · **{_score(found.board, row.score)}**"
        for rank, row in found.rows
    ]
    stamp = reply.who.user_id, found.board, "week" if found.is_weekly else "all"
    buttons = [
        Button("Previous", action("board", *stamp, found.page - 1), is_disabled=not found.page),
        Button("Next", action("board", *stamp, found.page + 1), is_disabled=not found.has_more),
    ]
    heading = f"{title} · {'this week' if found.is_weekly else 'all time'}"
    page = note("\n".join(lines) or "Nobody is here yet.", heading, buttons if found.page or found.has_more else ())
    mine = "not ranked yet"
    if found.my_score is not None:
        rank = f"rank {found.my_rank:,}" if found.my_rank else f"outside the top {RANKED:,}"
        mine = f"{rank}, with {_score(found.board, found.my_score)}"
    page.embed.add_field(name="Your rank", value=f"{member_name(reply.who.user_id, reply.who.name)}: {mine}")
    if found.champions:
        names = "\n".join(f"{member_name(won.user_id, won.name)} · {won.chips:,}" for won in found.champions)
        page.embed.add_field(name=f"Winners of season {found.champions[0].season}", value=names)
    page.embed.set_footer(text=f"{scope} · Page {found.page + 1}")
    return page


def _score(board: Board, score: float) -> str:
    if board in (Board.WIN_RATE, Board.SKILL):
        return percent(score)
    return signed(int(score)) if board is Board.PROFIT else f"{score:,}"
