"""All that can make a theorem or a counterexample. It imports no search."""
