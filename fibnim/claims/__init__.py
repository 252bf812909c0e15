"""Claims, claim files, the catalogue, evidence and verdicts."""
