"""Claims about counts, and values over ranges too long to run. The kernel checks all of it."""
