"""A course's own edition of the book."""
