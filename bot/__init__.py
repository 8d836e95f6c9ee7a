"""Club Ladder: a Discord bot that keeps a club's ratings and explains them."""
