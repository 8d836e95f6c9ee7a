"""The floor for commands: a bare discord.py bot that only replies with an embed."""

import os

import discord

client = discord.Client(intents=discord.Intents(guilds=True))
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def elo(interaction: discord.Interaction, rating: float, opponent: float, result: str) -> None:
    await interaction.response.send_message(embed=discord.Embed(title="Elo", description="+20.5"))


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
