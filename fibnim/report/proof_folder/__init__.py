"""The folder of `check --out`: each proof and counterexample, stored so that it can be rechecked."""
