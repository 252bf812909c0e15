"""The claim language: its tree, parser, printer, theory and interpreter."""
