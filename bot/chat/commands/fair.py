"""Commitments, seeds and receipts."""

import discord
from discord import app_commands
from discord.ui import TextInput

from bot.casino import fair as shoes
from bot.casino.fair import LONGEST_SEED, Fairness, Pledge, Receipt
from bot.chat.controls import control
from bot.chat.pages import Button, Document, Page, action, note
from bot.chat.pages.text import plain
from bot.chat.reply import Reply

_HOW = (
    "Each shoe's order is fixed before you bet, by a secret seed and one of yours. A commitment is the SHA-256 of the "
    "secret seed: keep a copy. When the shoe retires, you get that seed in a receipt."
)
_CHECK = "Check it with `blackjack verify {}`, which deals every round again."


@app_commands.command()
async def fair(interaction: discord.Interaction) -> None:
    """Check that the shuffles are fair, and set your own seed."""
    async with Reply(interaction) as reply:
        await reply.show(_page(await reply.ask(shoes.show)))


@control("ask-seed")
async def press_set_seed(reply: Reply, shoe_id: str) -> None:
    seed: TextInput[discord.ui.Modal] = TextInput(label="Any text that nobody could guess", max_length=LONGEST_SEED)
    await reply.open_form("The seed of your next shoe", action("seed", shoe_id), seed)


@control("seed")
async def submit_seed(reply: Reply, shoe_id: str, seed: str) -> None:
    await reply.show(_page(await reply.ask(shoes.set_seed, int(shoe_id), seed)))


@control("retire")
async def press_retire(reply: Reply, shoe_id: str) -> None:
    await reply.show(_page(await reply.ask(shoes.retire, int(shoe_id))))


@control("receipt")
async def press_receipt(reply: Reply, shoe_id: str) -> None:
    document = _document(await reply.ask(shoes.receipt, int(shoe_id)))
    page = note(_CHECK.format(document.name), "The shoe's receipt")
    page.document = document
    await reply.send(page)


def _page(found: Fairness) -> Page:
    page = note(_HOW, "Provably fair")
    page.buttons = [Button("Set my seed", action("ask-seed", found.upcoming.shoe_id), discord.ButtonStyle.primary)]
    if current := found.current:
        page.embed.add_field(
            name=f"Current shoe · {current.cards_left} cards left", value=_terms(current), inline=False
        )
        page.buttons.append(Button("Retire this shoe", action("retire", current.shoe_id)))
    page.embed.add_field(name="Next shoe", value=_terms(found.upcoming), inline=False)
    if found.receipt:
        page.document = _document(found.receipt)
        page.embed.add_field(name="Your last retired shoe", value=_CHECK.format(page.document.name), inline=False)
    return page


def _terms(pledge: Pledge) -> str:
    seed = plain(pledge.player_seed) or "not set, so it will be the id that Discord gives your bet"
    return f"Commitment: `{pledge.commitment}`\nYour seed: {seed}"


def _document(receipt: Receipt) -> Document:
    return Document(f"shoe-{receipt.shoe_number}.json", receipt.text.encode())
