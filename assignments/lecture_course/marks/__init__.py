"""Work out marks from stored facts. Only `load.py` reads files: the rest are pure functions."""
