"""Put each fact into English, with one module for each part of the grader."""

from .grading import failure, remedies, repair
from .marking import refusal
from .release import flaw
from .standings import concerns, lateness, unplaced

__all__ = ["concerns", "failure", "flaw", "lateness", "refusal", "remedies", "repair", "unplaced"]
