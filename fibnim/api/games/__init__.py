"""The games that `solve` and `play` know: one module for each, listed in `choosing`."""
