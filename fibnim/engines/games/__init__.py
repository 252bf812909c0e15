"""Solving a position of any game, by whichever method reaches it."""
