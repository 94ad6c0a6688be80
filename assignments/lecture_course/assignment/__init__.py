"""Load an assignment's master and questions, and make its hand-out."""
