"""Make a graded notebook safe and clear for people to read."""
