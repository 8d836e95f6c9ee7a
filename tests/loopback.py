"""Runs a module with every Discord address set to this machine: python -m tests.loopback PORT MODULE [ARGUMENT...]"""

import importlib
import os
import runpy
import sys

import discord
import yarl

if __name__ == "__main__":
    _, port, *sys.argv = sys.argv
    here = f"127.0.0.1:{int(port)}"
    discord.http.Route.BASE = f"http://{here}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{here}/gateway")
    discord.Asset.BASE = f"http://{here}/cdn"
    if "UNTRANSLATED_COMMANDS" in os.environ:
        importlib.import_module("bot.syncing").LANGUAGES = {}
    runpy.run_module(sys.argv[0], run_name="__main__")
