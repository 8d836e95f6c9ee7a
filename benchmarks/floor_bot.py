"""The floor for commands: a bare discord.py bot that replies with an embed, and may first commit one synced row."""

import os

import aiosqlite
import discord

client = discord.Client(intents=discord.Intents(guilds=True))
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def elo(interaction: discord.Interaction, rating: float, opponent: float, result: str) -> None:
    await interaction.response.send_message(embed=discord.Embed(title="Elo", description="+20.5"))


@client.event
async def setup_hook() -> None:
    database = await aiosqlite.connect(os.environ["DATABASE_PATH"], isolation_level=None)
    await database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (value)")

    @tree.command()
    async def commit(interaction: discord.Interaction) -> None:
        await database.execute("INSERT INTO rows VALUES (?)", (interaction.id,))
        await interaction.response.send_message(embed=discord.Embed(title="Saved", description="+20.5"))


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
