"""The guessers. None knows any game, and none is trusted.

Each is a module with `ABOUT`, its name in a message; `suits`, which says if a table is of its kind;
and `guess`, which offers formulas for such a table. `fibnim.discovery.search` lists them.
"""
