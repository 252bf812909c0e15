"""Finding the period of a take-and-break game, and putting claims to it."""
