"""Keep track of the collected attempts: which one counts, when it came, and what it holds."""
