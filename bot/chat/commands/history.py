"""Past rounds: a list, and each again move by move."""

import discord
from discord import app_commands

from bot.casino import history as past
from bot.casino.scenes import Scene
from bot.chat.controls import control
from bot.chat.pages import Button, Menu, action, note
from bot.chat.pages.hand import round_page
from bot.chat.pages.text import countdown, member_name
from bot.chat.picture.words import signed
from bot.chat.reply import Reply
from bot.words import dealer_score


@app_commands.command()
async def history(interaction: discord.Interaction) -> None:
    """Go through your past rounds."""
    async with Reply(interaction) as reply:
        await show_list(reply, "0")


@control("history")
async def show_list(reply: Reply, mark: str) -> None:
    found = await reply.ask(past.page, int(mark))
    summaries = {str(scene.round_id): _summary(scene, reply.who.user_id) for scene in found.scenes}
    lines = (f"{summaries[str(scene.round_id)]} · {countdown(scene.ended_at or 0)}" for scene in found.scenes)
    buttons = [
        Button("Newer", action("history", found.newer or -1), is_disabled=not found.newer),
        Button("Older", action("history", found.older or 1), is_disabled=not found.older),
    ]
    page = note("\n".join(lines), "Your rounds", buttons)
    page.menu = Menu("See a round again", action("step", mark, 0), summaries)
    await reply.show(page)


@control("step")
async def show_step(reply: Reply, mark: str, made: str, round_id: str) -> None:
    at = int(made)
    step = await reply.ask(past.step, int(round_id), at)
    scene = step.scene
    page = round_page(scene)
    moment = "The deal"
    if scene.view.actions:
        seat, move = scene.view.actions[-1]
        mover = f"{member_name(*scene.players[seat][:2])}: " if scene.is_shared else ""
        moment = f"Move {at} of {step.moves} · {mover}{move}"
    if not scene.view.is_over:
        page.embed.title = "Replay"
    bet = scene.players[scene.seat_of(reply.who.user_id) or 0].bet
    page.embed.add_field(name=f"Bet {bet:,}", value=moment, inline=False)
    page.buttons = [
        Button("Back", action("step", mark, at - 1, round_id), is_disabled=not at),
        Button("Forward", action("step", mark, at + 1, round_id), discord.ButtonStyle.primary, at >= step.moves),
        Button("All rounds", action("history", mark)),
        Button("Receipt", action("receipt", scene.shoe_id), is_disabled=not scene.is_shoe_retired),
    ]
    await reply.show(page)


def _summary(scene: Scene, user_id: int) -> str:
    seat = scene.view.seats[scene.seat_of(user_id) or 0]
    hands = f"{len(seat.hands)} hands" if len(seat.hands) > 1 else seat.hands[0].score
    kind = "Table round" if scene.is_shared else "Round"
    return f"{kind} {scene.number}: {signed(seat.net)}, {hands} against {dealer_score(scene.view)}"
