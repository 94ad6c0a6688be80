"""Quizzes: choose questions, draw their numbers, and write them for paper, Canvas and Moodle."""
