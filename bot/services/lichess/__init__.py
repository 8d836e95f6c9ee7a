"""Lichess: asking it, proving accounts, and entering its games."""
