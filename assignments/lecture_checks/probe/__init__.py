"""The half of a check that runs beside the student's code. It calls an answer, and reports plain data."""
