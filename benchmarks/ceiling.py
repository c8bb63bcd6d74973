"""The ceiling: a discord.py bot that answers with a fixed embed and does nothing else. throughput.py starts it."""

import gc
import io
import os

import discord
from discord import app_commands

UPLOAD = os.urandom(int(os.environ["UPLOAD_BYTES"]))
EMBED = discord.Embed(title="Your move", description="A fixed embed.")


class Ceiling(discord.Client):
    async def setup_hook(self) -> None:
        tree = app_commands.CommandTree(self)

        async def answer(interaction: discord.Interaction, amount: str = "") -> None:
            files = [discord.File(io.BytesIO(UPLOAD), "table.png")] if UPLOAD else []
            await interaction.response.send_message(embed=EMBED, files=files)

        for name in ("bet", "hit", "stay"):
            tree.command(name=name, description=name)(answer)
        await tree.sync()


if __name__ == "__main__":
    if "DOUBLE_ADDRESS" not in os.environ:
        raise SystemExit("This bot is for the double alone. Run benchmarks.throughput.")
    gc.freeze()  # As the real bot does.
    gc.set_threshold(20_000)
    Ceiling(intents=discord.Intents(guilds=True)).run(os.environ["DISCORD_TOKEN"], log_handler=None)
