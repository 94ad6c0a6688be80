"""Optima from code that shares nothing with the fast solvers: mpmath, the textbook's programs, and Clarabel."""

import warnings

import cvxpy as cp
import mpmath as mp
import numpy as np

from lecture_lib import textbook

mp.mp.dps = 50
precise = np.vectorize(mp.mpf, otypes=[object])


def residual(Phi, t, w):
    """t − Φw with one rounding, so that an objective is judged and not its evaluation."""
    return (precise(t) - precise(Phi) @ precise(w)).astype(float)


def orthonormal_basis(Phi):
    """Gram-Schmidt in 50 digits. A column that is dependent up to its own rounding adds nothing."""
    basis = []
    for column in precise(Phi).T:
        v = column
        for q in basis:
            v = v - q * (q @ v)
        if v @ v > 1e-28 * (column @ column):
            basis.append(v / mp.sqrt(v @ v))
    return np.array(basis, dtype=object).reshape(-1, len(Phi)).T


def ridge_optimum(Phi, t, lam):
    Q = orthonormal_basis(np.vstack([Phi, np.diag(np.sqrt(lam))]))
    t = precise(np.r_[t, 0 * lam])
    r = t - Q @ (t @ Q)
    return float(r @ r / 2)


def linear_program_optimum(Phi, t, norm):
    Q = orthonormal_basis(Phi)
    r, Q = (precise(t) - Q @ (precise(t) @ Q)).astype(float), Q.astype(float)
    size = np.abs(r).max() or 1
    if not Q.size:
        return np.linalg.norm(r, norm)
    z = (textbook.least_absolute if norm == 1 else textbook.minimax)(Q, r / size)
    return np.linalg.norm(r - size * Q @ z, norm)


def conic_weights(Phi, t, typical, objective, constraint=None):
    """Weights that minimise ``objective(r, w)``, found in a basis scaled to the data and to ``typical`` weights."""
    size = np.linalg.norm(t) or 1
    stacked = np.vstack([Phi / size, np.diag(1 / typical)])
    norms = np.linalg.norm(stacked, axis=0) + 1e-300
    _, s, Vt = np.linalg.svd(stacked / norms, full_matrices=False)
    kept = s > 1e-14 * s[0]
    if not kept.any():
        return np.zeros(Phi.shape[1])
    T = (Vt[kept].T / s[kept]) / norms[:, None] * (norms > 1e-300)[:, None]
    z = cp.Variable(T.shape[1])
    problem = cp.Problem(cp.Minimize(objective(t - (Phi @ T) @ z, T @ z)), [constraint(T @ z)] if constraint else [])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for tolerance in (1e-12, 1e-9, 1e-6):
            try:
                problem.solve(cp.CLARABEL, tol_gap_abs=tolerance, tol_gap_rel=tolerance, tol_feas=tolerance)
            except cp.SolverError:
                continue
            if z.value is not None:
                return T @ z.value
    raise AssertionError("the oracle found no solution")
