"""The ceiling: a discord.py bot that sends the least that any game must, and works nothing out.

/bet gets a fixed hand with its fields and buttons. Hit puts the same in its place, and Stay a fixed result.
load.py starts it.
"""

import gc
import io
import os

import discord
from discord import app_commands

UPLOAD = os.urandom(int(os.environ["UPLOAD_BYTES"]))


def fixed(title: str, *labels: str) -> dict[str, object]:
    embed = discord.Embed(title=title, colour=0x1F7A4D).set_author(name="Player").set_footer(text="Round 1234")
    embed.add_field(name="Dealer · 9", value="`??` `9♣`").add_field(name="You · 16", value="`10♠` `6♦`")
    embed.add_field(name="Chips", value="Bet **10** · Balance **999,990**", inline=False)
    if UPLOAD:
        embed.set_image(url="attachment://table.png")
    view = discord.ui.View(timeout=None)
    for label in labels:
        view.add_item(discord.ui.Button(label=label, custom_id=label))
    view.stop()
    return {"embed": embed, "view": view}


def files() -> list[discord.File]:
    return [discord.File(io.BytesIO(UPLOAD), "table.png")] if UPLOAD else []


class Ceiling(discord.Client):
    async def setup_hook(self) -> None:
        self.hand, self.result = fixed("Your move", "Hit", "Stay", "Hint"), fixed("You win: +10", "Bet again · 10")
        tree = app_commands.CommandTree(self)

        @tree.command(description="Bet.")
        async def bet(interaction: discord.Interaction, amount: str) -> None:
            await interaction.response.send_message(**self.hand, files=files())

        await tree.sync()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            page = self.hand if interaction.data["custom_id"] == "Hit" else self.result
            await interaction.response.edit_message(**page, attachments=files())


if __name__ == "__main__":
    if "DOUBLE_ADDRESS" not in os.environ:
        raise SystemExit("This bot is for the double alone. Run benchmarks.throughput.")
    gc.freeze()  # As the real bot does.
    gc.set_threshold(20_000)
    Ceiling(intents=discord.Intents(guilds=True)).run(os.environ["DISCORD_TOKEN"], log_handler=None)
