"""First-order claims over numerals: what they mean as automata, and the checker of each step."""
