"""The checks in the assignments' notebooks.

A hand-out carries all of this package except ``questions`` and the extensions that its cases do not use.
"""

from .student.carry_over import carry_over
from .student.check import check
from .student.failing_input import failing_input
from .student.summary import summary

__all__ = ["carry_over", "check", "failing_input", "summary"]
