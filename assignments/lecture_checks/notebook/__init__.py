"""The one model of a notebook, which the student's commands and the grader share."""
