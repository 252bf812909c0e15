"""Guessing automata from tables. Nothing here is trusted: the kernel checks every guess."""
