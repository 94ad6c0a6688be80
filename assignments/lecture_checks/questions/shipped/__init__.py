"""This course's questions: a module for each assignment, and the helpers that they share.

Keep this file: it makes the folder a package.
"""
