"""Every model of the course. A solver takes a design matrix ``Phi`` and targets ``t``, and returns weights.

``lecture_lib.data``, ``.estimators`` and ``.plots`` are imported by name.
"""

from ._numerics import ConvergenceError
from .bases import gaussian_basis, periodic_basis, polynomial_basis, rbf_basis, sigmoid_basis, standardizer, with_bias
from .model import Model, fit
from .posterior import Posterior, gaussian_posterior
from .selection import cross_validate, k_folds, rbf_cross_validate, ridge_leave_one_out, shuffled_split
from .solvers.budget import lasso_budget, ridge_budget
from .solvers.elastic_net import elastic_net
from .solvers.lasso import lasso, soft_threshold
from .solvers.lasso_path import lasso_path
from .solvers.least_absolute import least_absolute
from .solvers.least_squares import least_squares, pseudo_inverse, weighted_least_squares
from .solvers.lq import lq_regression
from .solvers.minimax import minimax
from .solvers.ridge import ridge
from .solvers.student_t import student_t

__all__ = [
    "ConvergenceError",
    "Model",
    "Posterior",
    "cross_validate",
    "elastic_net",
    "fit",
    "gaussian_basis",
    "gaussian_posterior",
    "k_folds",
    "lasso",
    "lasso_budget",
    "lasso_path",
    "least_absolute",
    "least_squares",
    "lq_regression",
    "minimax",
    "periodic_basis",
    "polynomial_basis",
    "pseudo_inverse",
    "rbf_basis",
    "rbf_cross_validate",
    "ridge",
    "ridge_budget",
    "ridge_leave_one_out",
    "shuffled_split",
    "sigmoid_basis",
    "soft_threshold",
    "standardizer",
    "student_t",
    "weighted_least_squares",
    "with_bias",
]
