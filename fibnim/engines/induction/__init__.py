"""The induction engine: written proofs, and the search for others. The kernel checks them."""
