"""Grade submissions.

`pipeline.py` lists the steps, which are in `submission/`, `execution/`, `scoring/` and `display/`.
"""
