"""What makes a Lean theorem: the printing of its statement, and the gates."""
