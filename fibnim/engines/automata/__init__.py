"""Deciding first-order claims with automata. It is not trusted: the kernel checks each step."""
