"""Run a submission: `server` forks a `kernel` for each run, and confines it with `landlock` and `seccomp`.

A submission can read whatever is loaded here, so nothing here imports ``host`` or the rest of ``lecture_course``.
"""
