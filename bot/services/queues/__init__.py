"""Queues for a game: joining one, the ready check, starting its match, and what organisers can do."""
