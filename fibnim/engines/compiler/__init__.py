"""Compiling trees to machine code, for sweeps and for tables of values."""
