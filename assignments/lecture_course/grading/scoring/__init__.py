"""Give each graded cell its automatic score, or send it to a marker."""
