"""Build the marking page, and serve it or write it as one file."""
