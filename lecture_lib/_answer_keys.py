"""The modules that solve the assignments. Downloaded chapters and a course's site leave them out."""

from pathlib import Path

ANSWER_KEYS = [Path(__file__).with_name(name) for name in ("reference.py", "textbook.py")]
