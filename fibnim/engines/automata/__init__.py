"""Deciding first-order claims with automata. Nothing here is trusted: the kernel checks each step."""
