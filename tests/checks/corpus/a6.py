from functools import partial

from .entries import Question

Q = partial(Question, "a6_sparsity")

q = Q("polyBasis", "x, deg", "return np.vander(1.0 * x, deg + 1, increasing=True)")
q.right("return np.power.outer(x.astype(float), range(deg + 1))")
q.right("return np.cumprod(np.c_[np.ones(len(x)), np.tile(x[:, None], deg)], axis=1)")
q.wrong("wrong order", "True", "False")
q.wrong("off by one", "deg + 1", "deg")
q.wrong("x shifted", "1.0 * x", "1.0 + x")
q.wrong("only ones", "1.0 * x", "x**0")
q.wrong("integer overflow", "1.0 * x", "x")

q = Q("gaussianBasis", "X, centers, s", "return np.exp(-((X[:, None] - centers) ** 2).sum(2) / (2 * s**2))")
q.right("return [[np.exp(-0.5 * (np.linalg.norm(x - m) / s) ** 2) for m in centers] for x in X]")
q.right("from scipy.spatial.distance import cdist\nreturn np.exp(cdist(X, centers, 'sqeuclidean') / -2 / s / s)")
q.wrong("σ for σ²", "s**2", "s")
q.wrong("squared twice", ".sum(2)", ".sum(2) ** 2")
q.wrong("one feature only", ".sum(2)", "[:, :, 0]")
q.wrong("taken from X", "- centers", "- X")
q.wrong("only ones", "** 2).sum(2)", "* 0).sum(2)")
q.wrong("multiplied by σ²", "(2 * s**2)", "2 * s**2")

q = Q("sigmoidBasis", "x, centers, s", "return 1 / (1 + np.exp(-(x[:, None] - centers) / s))")
q.right("from scipy.special import expit\nreturn expit(np.subtract.outer(x, centers) / s)")
q.right("return np.array([(1 + np.tanh((x - m) / (2 * s))) / 2 for m in centers]).T")
q.wrong("sign reversed", "-(x", "(x")
q.wrong("scale multiplied", "/ s", "* s")
q.wrong("swapped", "x[:, None] - centers", "x - centers[:, None]")

q = Q("pseudoInverse", "Phi", """
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ np.diag([1 / v if v > 1e-10 else 0 for v in s]) @ U.T""")  # fmt: skip
q.right("1e-10", "max(Phi.shape) * np.finfo(float).eps * s[0]")
q.right(
    "values, V = np.linalg.eigh(Phi.T @ Phi)\nV = V[:, values > 1e-9]\nreturn V / values[values > 1e-9] @ V.T @ Phi.T"
)
q.wrong("tiny singular values", "1e-10", "0")
q.wrong("for the transpose", "return np.linalg.inv(Phi.T @ Phi) @ Phi.T")
q.wrong("library", "return np.linalg.pinv(Phi)")
q.wrong("library", "return np.linalg.lstsq(Phi, np.eye(len(Phi)))[0]")
q.wrong("tiny singular values", "np.diag([1 / v if v > 1e-10 else 0 for v in s])", "np.linalg.inv(np.diag(s))")
q.wrong("not inverted", "1 / v", "v")
q.wrong("wrong sign", "1 / v", "-1 / v")
q.right("1e-10", "1e-15 * s[0]")
q.wrong("wrong shape", ", full_matrices=False", "")
q.wrong("library", "from scipy.linalg import pinv as mine\npseudoInverse = lambda Phi: mine(Phi)")

q = Q("nearestOnPlane", "c, a, b", "lam = (b - a @ c) / (a @ a)\nreturn c + lam * a, lam")
q.right("z = np.linalg.solve(np.block([[np.eye(len(c)), -a[:, None]], [a, 0]]), np.r_[c, b])\nreturn z[:-1], z[-1:]")
q.right("return c + lam * a, lam", "return [list(c + lam * a), float(lam)]")
q.wrong("sign reversed", "a, lam", "a, -lam")
q.wrong("unit vector", " / (a @ a)", "")
q.wrong("wrong denominator", "(a @ a)", "(c @ c)")
q.wrong("c and a swapped", "lam = (b - c @ a) / (c @ c)\nreturn a + lam * c, lam")
q.wrong("", "a, lam", "a")

q = Q("nearestInHalfSpace", "c, a, b", "return (c, 0) if a @ c >= b else nearestOnPlane(c, a, b)")
q.right("lam = np.maximum(b - a @ c, 0) / np.sum(a**2)\nreturn c + lam * a, lam")
q.right("x, lam = nearestOnPlane(c, a, b)\nreturn (x, lam) if lam > 0 else (c.tolist(), 0.0)")
q.wrong("inactive constraint", "return nearestOnPlane(c, a, b)")
q.wrong("constraint broken", ">=", "<=")
q.wrong("c and a swapped", "nearestOnPlane(c, a, b)", "nearestOnPlane(a, c, b)")
q.wrong("sign reversed", "lam = min(a @ c - b, 0) / (a @ a)\nreturn c - lam * a, lam")

q = Q("ridgeForBudget", "Phi, t, eta", """
    from scipy.optimize import brentq
    w = lambda lam: np.linalg.solve(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ t)
    if w(0) @ w(0) <= eta:
        return w(0), 0
    lam = brentq(lambda lam: w(lam) @ w(lam) - eta, 0, 1e9)
    return w(lam), lam""")  # fmt: skip
q.right("brentq", "bisect")
q.right(
    "brentq(lambda lam: w(lam) @ w(lam) - eta, 0, 1e9)",
    "np.exp(brentq(lambda u: np.linalg.norm(w(np.exp(u))) - eta**0.5, -30, 30, xtol=1e-4))",
)
q.wrong("inactive constraint", "<= eta:", "< 0:")
q.wrong("tiny budget", "1e9", "1000")
q.wrong("tiny budget", "1e9", "1e4")
q.right("1e9", "1e5")
q.wrong("pair swapped for an ample", "w(0), 0", "0, w(0)")
q.wrong("η for λ", "w(lam), lam", "w(lam), eta")
q.wrong("only λ is right", "w(lam), lam", "lam, lam")
q.wrong("small λ", "eta, 0, 1e9", "eta, 1, 1e9")
q.wrong("on the norm", "- eta", "- eta**2", "<= eta", "<= eta**2")

SOFT = "np.sign(beta) * np.maximum(np.abs(beta) - gamma, 0)"
q = Q("softThreshold", "beta, gamma", f"return {SOFT}")
q.right("return beta - np.clip(beta, -gamma, gamma)")
q.right("return [b - gamma if b > gamma else b + gamma if b < -gamma else 0 for b in beta]")
q.wrong("hard thresholding", "return np.where(abs(beta) > gamma, beta, 0)")
q.wrong("γ halved", "- gamma", "- gamma / 2")
q.wrong("below −γ", "return np.where(beta < -gamma, beta - gamma, np.maximum(beta - gamma, 0))")
q.wrong("sign added", ") * np", ") + np")
q.wrong("only zeros", "abs(beta)", "abs(gamma)")
q.wrong("sign lost", "np.sign(beta) * ", "")
q.wrong("built-in max", "np.maximum", "max")
q.wrong("if for a whole array", "return beta - gamma * np.sign(beta) if abs(beta) > gamma else 0")
q.wrong("", "return np.where(abs(beta) > 2 * gamma, beta - gamma * np.sign(beta), 0)")

q = Q("orthonormalLasso", "Phi, t, gamma", f"beta = Phi.T @ t\nreturn {SOFT}")
q.right("return softThreshold(np.linalg.lstsq(Phi, t)[0], gamma)")
q.right("return lassoWeights(Phi, t, gamma)[:, None]")
q.wrong("hard thresholding", SOFT, "beta * (abs(beta) > gamma)")
q.wrong("γ ignored", SOFT, "beta")
q.wrong("γ multiplied by n", "- gamma", "- gamma * len(t)")

q = Q("lassoWeights", "Phi, t, gamma", """
    w = np.zeros(Phi.shape[1])
    for sweep in range(400):
        for j, column in enumerate(Phi.T):
            pull = column @ (t - Phi @ w + column * w[j])
            w[j] = softThreshold(pull, gamma) / (column @ column)
    return w""")  # fmt: skip
q.right("""
    w, step = np.zeros(Phi.shape[1]), 1 / np.linalg.norm(Phi, 2) ** 2
    for _ in range(2000):
        w = softThreshold(w + step * Phi.T @ (t - Phi @ w), step * gamma)
    return w""")
q.right("""
    from scipy.optimize import minimize
    both = np.c_[Phi, -Phi]
    f = lambda u: (np.sum((t - both @ u) ** 2) / 2 + gamma * u.sum(), both.T @ (both @ u - t) + gamma)
    u = minimize(f, np.zeros(both.shape[1]), jac=True, tol=1e-13, bounds=[(0, None)] * both.shape[1]).x.reshape(2, -1)
    return u[0] - u[1]""")
q.wrong("hard thresholding", "softThreshold(pull, gamma)", "pull * (abs(pull) > gamma)")
q.wrong("γ halved", "pull, gamma", "pull, gamma / 2")
q.wrong("orthonormal", "return softThreshold(Phi.T @ t, gamma)")
q.wrong("threshold not scaled", "(pull, gamma) / (column @ column)", "(pull / (column @ column), gamma)")
q.wrong("perpendicular columns only", "range(400)", "range(1)")
q.wrong("perpendicular columns only", "t - Phi @ w +", "r +", "    for j,", "    r = t - Phi @ w\n    for j,")
q.wrong("short columns", """
    w, lengths = np.zeros(Phi.shape[1]), np.full(Phi.shape[1], 4.0 * len(t))
    for sweep in range(300):
        for j, column in enumerate(Phi.T):
            w[j] = softThreshold(column @ (t - Phi @ w) + lengths[j] * w[j], gamma) / lengths[j]
    return w""")  # fmt: skip
q.wrong("unit length", " / (column @ column)", "")
q.wrong(
    "library",
    "from sklearn.linear_model import Lasso\nreturn Lasso(gamma / len(t), fit_intercept=False).fit(Phi, t).coef_",
)
