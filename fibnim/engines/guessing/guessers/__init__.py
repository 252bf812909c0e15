"""The guessers. Each is a module with `ABOUT`, and `guess`, which offers formulas for a table.

None knows any game, and none is trusted. `fibnim.discovery.search` lists them.
"""
