"""Solving positions of games that have no strategy of their own."""
