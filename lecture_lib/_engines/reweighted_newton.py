"""Damped Newton's method for Student-t noise, safeguarded by iteratively reweighted least squares.

Lange, Little and Taylor, "Robust statistical modeling using the t distribution", Journal of the American Statistical
Association 84, 1989.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dasum

from .._inputs import Matrix, Vector
from .._numerics import EPS, ConvergenceError, cholesky, factor, normal_system, row_blocks

Loss = Callable[..., tuple[float, Vector]]
Stationary = Callable[[Vector, Vector, float, float], bool]
Solver = Callable[[Matrix, Vector, Vector], Vector]

FAR = 5  # times √ν; the loss is concave beyond 1, so a start this far from most rows is in the wrong valley
ROWS_PER_WEIGHT = 50  # with this many, the rows' curvatures average out
QUICK_PROGRESS = 4  # the factor by which a cheap step must cut the squared gradient to be tried again
TINY = 1e-40  # lets an exact fit, whose objective is zero, count as stationary
MAX_STEPS = 10_000  # reweighting crosses a plateau slowly
MAX_HALVINGS = 40  # leaves 1e-12 of a step


def descend(
    Phi: Matrix,
    t: Vector,
    lam: Vector,
    nu: float,
    counts: Vector | None,
    *,
    loss: Loss,
    is_stationary: Stationary,
    robust_fit: Solver,
) -> Vector:
    """Take steps in the basis w = Wz, where the Hessian is nearly a multiple of I if the rows are many.

    While that guess makes quick progress it is kept. After that come Newton's steps and, where the Hessian is not
    positive definite, those of iteratively reweighted least squares.

    A row that counts c times is multiplied by √c, which gives the gradient and the Hessian of c copies of it.
    """
    root = None if counts is None else np.sqrt(counts)
    if root is not None:
        Phi, t = Phi * root[:, None], t * root
    F, Phi_t = normal_system(Phi, t, lam)
    N, W, w, blocks = len(t), F.W, F.solve(Phi_t), row_blocks(Phi)

    def evaluate(w: Vector) -> tuple[Vector, Vector, float]:
        """Return each row's weight 1/(ν + r²), the direction of steepest descent, and the objective."""
        weight, descent, value = np.empty(N), np.zeros(len(w)), 0.0
        for rows in blocks:
            r = t[rows] - Phi[rows] @ w
            total, weight[rows] = loss(r, nu) if root is None else loss(r / root[rows], nu, root[rows] ** 2)
            descent += (r * weight[rows]) @ Phi[rows]
            value += total
        return weight, ((nu + 1) * descent - lam * w) @ W, value + float(w @ (lam * w)) / 2

    weight, descent, value = evaluate(w)
    far = weight < 1 / ((1 + FAR**2) * nu)
    copies = N if counts is None else counts.sum()
    if (np.count_nonzero(far) if counts is None else counts @ far) > copies / 2:
        w = robust_fit(Phi, t, lam) if root is None else robust_fit(Phi * root[:, None], t * root, lam)
        weight, descent, value = evaluate(w)
    floor = (EPS * np.abs(t).min()) ** 2 + TINY
    H, Q, last = (W.T * lam) @ W, None, np.inf
    for _ in range(MAX_STEPS):
        size = float(descent @ descent)
        if size == 0:
            return w
        quick = Q is None and copies > ROWS_PER_WEIGHT * len(w) and size < last / QUICK_PROGRESS
        counted = weight if counts is None else counts * weight
        mean_curvature = (nu + 1) * (2 * nu * (counted @ weight) - dasum(counted)) / copies if quick else 0
        if mean_curvature > 0:
            step, last = descent / mean_curvature, size
        else:
            Q = Phi @ W if Q is None else Q
            newton = cholesky((Q.T * ((nu + 1) * weight * (2 * nu * weight - 1))) @ Q + H)
            hessian = newton or factor(np.vstack([Q * np.sqrt((nu + 1) * weight)[:, None], np.sqrt(lam)[:, None] * W]))
            step = hessian.solve(descent)
        if is_stationary(step, descent, value, floor):
            return w + W @ step
        for halvings in range(MAX_HALVINGS):
            trial = w + W @ step / 2**halvings
            found = evaluate(trial)
            if found[2] < value:
                w, (weight, descent, value) = trial, found
                break
        else:  # no step helps: accept only if rounding in the residuals hides all that is left to gain
            rounding = 100 * EPS * (np.abs(t) + np.abs(Phi) @ np.abs(w))
            hidden = (nu + 1) * (weight * rounding) @ (np.abs(t - Phi @ w) + rounding)
            if is_stationary(step, descent, value, hidden):
                return w
            break
    raise ConvergenceError("student_t: the gradient does not vanish")
