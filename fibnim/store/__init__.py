"""The folder of `check --out`: each proof and counterexample, stored for `recheck`."""
