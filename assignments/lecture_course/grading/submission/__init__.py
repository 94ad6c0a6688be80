"""Turn the files that a student handed in into the notebook that is graded."""
