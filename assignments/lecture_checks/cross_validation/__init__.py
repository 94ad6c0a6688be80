"""The stand-in fit and the rules with which assignment 3 judges a validation scheme.

Importing this package registers its rules. It travels only with a hand-out whose cases use it.
"""

from .rules import Scheme
from .stand_in import SpyCall

__all__ = ["Scheme", "SpyCall"]
