"""Who is in the class, and how to find them in a text."""
