"""Checking claims about counts: sums, `terms`, and indices used as numbers."""
