"""Keep the roster, and find its students in a text."""
