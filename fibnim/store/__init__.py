"""Proof folders: each proof and counterexample, stored for `recheck` and set out for a referee."""
