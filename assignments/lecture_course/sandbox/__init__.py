"""Run code that is not trusted.

``host`` is the grader's side, and ``child`` is the side on which a submission runs. Both use ``scratch``.
"""
