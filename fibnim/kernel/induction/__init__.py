"""The checker of proofs by induction."""
