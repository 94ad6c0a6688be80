"""The half of a check that holds the key. It decides whether what an answer returned is right."""
