"""The checker of periodic Grundy values, and of the claims that they decide."""
