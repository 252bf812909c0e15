"""From a game's rules to a formula for its solution: guessed from a table, and then proved."""
