"""Guessing a formula from a game's table. Nothing here is trusted."""
