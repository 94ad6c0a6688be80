"""Figures with a point to drag. They need no kernel: every position is computed beforehand."""

from .balls import drag_balls
from .constraint import drag_constraint
from .descent import drag_descent
from .outlier import drag_outlier
from .polynomial import drag_polynomial

__all__ = ["drag_balls", "drag_constraint", "drag_descent", "drag_outlier", "drag_polynomial"]
