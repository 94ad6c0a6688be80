"""The attempts that have been collected: which one counts, when it came, and what it holds."""
