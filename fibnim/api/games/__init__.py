"""How `solve` and `play` read a position of a game, and put its solution into words."""
