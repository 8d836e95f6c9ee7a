"""What the host's command line and the bot's upkeep do to servers' files and web pages."""
