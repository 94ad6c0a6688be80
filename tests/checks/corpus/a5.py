from functools import partial

from .entries import Question, model_styles

Q = partial(Question, "a5_map")
PENALTY = "lam * np.eye(Z.shape[1])"

q = Q("leastSquaresReg", "X, y, lam", f"""
def leastSquaresReg(X, y, lam):
    Z = np.c_[np.ones(len(X)), X]
    w = np.linalg.solve(Z.T @ Z + {PENALTY}, Z.T @ y)
    def predict(new):
        return np.c_[np.ones(len(new)), new] @ w
    return SimpleNamespace(w=w, predict=predict)""")  # fmt: skip
model_styles(q)
q.right(PENALTY, "np.diag([0] + [lam] * X.shape[1])")
q.right("""
    C = X - X.mean(0)
    w = np.linalg.inv(C.T @ C + lam * np.eye(X.shape[1])) @ C.T @ y
    return lambda new: y.mean() + (new - X.mean(0)) @ w""")
for hint, scaled in [
    ("ignored", "0"),
    ("halved", "lam / 2"),
    ("squared", "lam**2"),
    ("multiplied by n", "lam * len(y)"),
]:
    q.wrong(f"λ {hint}", "lam *", f"{scaled} *")
    q.wrong(f"λ {hint}", PENALTY, f"np.diag([0] + [{scaled}] * X.shape[1])")
q.wrong(
    "only the targets centred",
    "w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ (y - y.mean()))\nreturn lambda new: y.mean() + new @ w",
)
q.wrong("diagonal", PENALTY, "lam")
q.wrong("subtracted", "+ lam", "- lam")

q = Q("mapEstimate", "X, y, lams", "return np.linalg.solve(X.T @ X + np.diag(lams), X.T @ y)")
q.right("return (X / lams).T @ np.linalg.solve((X / lams) @ X.T + np.eye(len(y)), y)")
q.right("return np.linalg.inv(np.matrix(X.T @ X + np.diag(lams))) * X.T * np.matrix(y).T")
q.wrong("inverted", "diag(lams)", "diag(1 / lams)")
q.wrong("diagonal", "np.diag(lams)", "lams")
q.wrong("not solved", "return (X.T @ X + np.diag(lams)) @ X.T @ y")
q.wrong("one λ for all", "np.diag(lams)", "lams[0] * np.eye(len(lams))")
q.wrong("halved", "diag(lams)", "diag(lams / 2)")

q = Q("laplaceObjective", "w, X, y, lam", "return np.abs(X @ w - y).sum() + lam / 2 * w @ w")
q.right("return 2 * np.linalg.norm(y - X @ w, 1) + lam * np.linalg.norm(w) ** 2 + len(y) * np.log(4)")
q.right(
    "from scipy.stats import laplace, norm\nreturn -laplace.logpdf(y, X @ w).sum() - norm.logpdf(w, 0, lam**-0.5).sum()"
)
q.right("return np.array([np.mean(abs(X @ w - y)) + lam / (2 * len(y)) * w @ w])")
q.wrong("doubled", "lam / 2", "lam")
q.wrong("sign reversed", "return -np.abs(X @ w - y).sum() - lam / 2 * w @ w")
q.wrong("sign of the prior", "+ lam", "- lam")
q.wrong("out of proportion", "lam / 2", "lam / 3")
q.wrong("not one number", ".sum()", "")
q.wrong("no return", "return ", "")
q.wrong("L1 prior", "w @ w", "np.abs(w).sum()")
q.wrong("L1 prior", "w @ w", "2 * np.abs(w).sum()")
q.wrong("multiplied by n", ".sum()", ".mean()")
q.wrong("", "return 0")

q = Q("laplaceProgram", base='"quadratic program"')
q.right("'QP'")
q.right("'A convex Quadratic Programme with linear constraints.'")
q.wrong("", "'linear program'")
q.wrong("", "'LP or QP'")
q.wrong("", "'convex'")

q = Q(
    "studentObjective",
    "w, X, y, lam, nu",
    "return (nu + 1) / 2 * np.log(1 + (X @ w - y) ** 2 / nu).sum() + lam / 2 * w @ w",
)
q.right("return np.log(nu + (y - X @ w) ** 2).sum() + lam / (nu + 1) * np.sum(w**2)")
q.right("from scipy.stats import t\nreturn -t.logpdf(y - X @ w, nu).sum() + lam * w @ w / 2")
q.wrong("exponent dropped", "(nu + 1) / 2 * ", "")
q.wrong("wrong inside", "2 / nu", "2")
q.wrong("not one number", "lam / 2", "X / 2")
q.wrong("logarithm missing", "np.log", "")
q.wrong("only the likelihood", "lam / 2", "0")
