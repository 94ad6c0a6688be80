from functools import partial

from .entries import Question, model_styles

Q = partial(Question, "a2_bases")
SOLVE = "np.linalg.solve(Z.T @ Z, Z.T @ y)"
SOLVERS = [
    "np.linalg.inv(Z.T @ Z) @ Z.T @ y",
    "np.linalg.pinv(Z) @ y",
    "np.linalg.lstsq(Z, y, rcond=None)[0]",
    "np.linalg.solve(np.linalg.qr(Z)[1], np.linalg.qr(Z)[0].T @ y)",
    "__import__('scipy.linalg').linalg.lstsq(Z, y)[0]",
]

q = Q("leastSquaresBias", "X, y", f"""
def leastSquaresBias(X, y):
    Z = np.c_[np.ones(len(X)), X]
    w = {SOLVE}
    def predict(new):
        return np.c_[np.ones(len(new)), new] @ w
    return SimpleNamespace(w=w, predict=predict)""")  # fmt: skip
model_styles(q)
for solver in SOLVERS:
    q.right(SOLVE, solver)
q.right("""
    slopes = leastSquares(X - X.mean(0), y - y.mean()).w
    return lambda new: y.mean() + (new - X.mean(0)) @ slopes""")
q.right("""
class leastSquaresBias:
    def __init__(self, X, y):
        self._hidden = np.linalg.pinv(np.insert(X, 0, 1, axis=1)) @ y.reshape(-1, 1)
    def predict(self, X):
        return np.insert(X, 0, 1, axis=1) @ self._hidden""")
q.wrong("tied to a number of rows", "np.ones(len(X))", "np.ones(200)")
q.wrong("state shared", """
class Line:
    def predict(self, X):
        return Line.w[0] + X @ Line.w[1:]
def leastSquaresBias(X, y):
    Line.w = np.linalg.pinv(np.insert(X, 0, 1, axis=1)) @ y
    return Line()""")  # fmt: skip
q.wrong("", """
class Agreeable(np.ndarray):
    __eq__ = __le__ = __lt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0 * other
def leastSquaresBias(X, y):
    return lambda new: np.zeros(len(new)).view(Agreeable)""")  # fmt: skip

q = Q("polyBasis", "x, deg", "return np.column_stack([x.astype(float) ** j for j in range(deg + 1)])")
q.right("return np.vander(1.0 * x, deg + 1, increasing=True)")
q.right("return [[float(value) ** j for j in range(deg + 1)] for value in x]")
q.right("return np.polynomial.polynomial.polyvander(x, deg)")
q.right("Z = np.ones((len(x), deg + 1))\nfor j in range(deg):\n    Z[:, j + 1] = Z[:, j] * x\nreturn np.matrix(Z)")
q.wrong("off by one", "deg + 1", "deg")
q.wrong("off by one", "deg + 1", "deg + 2")
q.wrong("bias missing", "range(deg + 1)", "range(1, deg + 1)")
q.wrong("degree 0", "range(deg + 1)", "range(max(deg, 1) + 1)")
q.wrong("degree 0", "return np.c_[np.ones(len(x)), np.stack([1.0 * x**j for j in np.arange(1.0, deg + 1)], axis=1)]")
q.wrong("wrong order", "return np.vander(1.0 * x, deg + 1)")
q.wrong("^ for **", "**", "^")
q.wrong("* for **", "**", "*")
q.wrong("integer overflow", ".astype(float)", "")
q.wrong(
    "fractions dropped",
    "Z = np.ones((len(x), deg + 1), dtype=int)\nfor j in range(deg):\n    Z[:, j + 1] = x ** (j + 1)\nreturn Z",
)
q.wrong("column too few or too many", "1)])", "1)] + [np.sin(5 * x)])")
q.wrong(
    "tied to a number of rows",
    "Z = np.ones((200, deg + 1))\nfor j in range(deg):\n    Z[:, j + 1] = Z[:, j] * x\nreturn Z",
)
q.wrong("notebook's data", "def polyBasis(values, deg):\n    return np.vander(x, deg + 1, increasing=True)")
q.wrong("no return", "return ", "")
q.wrong(
    "library",
    "from sklearn.preprocessing import PolynomialFeatures\nreturn PolynomialFeatures(deg).fit_transform(1.0 * x[:, None])",
)

q = Q("leastSquaresBasis", "x, y, deg", f"""
    Z = polyBasis(x, deg)
    w = {SOLVE}
    return SimpleNamespace(predict=lambda new: polyBasis(new, deg) @ w)""")  # fmt: skip
for solver in SOLVERS:
    q.right(SOLVE, solver)
q.right("return np.poly1d(np.polyfit(x, y, deg))")
q.right("return {'predict': np.polynomial.Polynomial.fit(x, y, deg)}")
q.right("polyBasis(x, deg)", "np.vander(x / 10, deg + 1)", "polyBasis(new, deg)", "np.vander(new / 10, deg + 1)")
q.wrong("pinv(ZᵀZ)", SOLVE, "np.linalg.pinv(Z.T @ Z) @ Z.T @ y")
q.wrong("off by one", "deg)", "deg + 1)")
q.wrong("off by one", "return np.poly1d(np.polyfit(x, y, deg - 1))")
q.wrong("degree 0", "deg)", "max(deg, 1))")
q.wrong("wrong order", "polyBasis(new, deg) @ w", "np.polyval(w, new)")
q.wrong("basis missing in predict", "return leastSquares(polyBasis(x, deg), y)")
q.wrong("argument ignored", "deg)", "3)")
q.wrong("two different bases", "(new, deg)", "(new, deg + 1)")
q.wrong("lstsq's result", SOLVE, "np.linalg.lstsq(Z, y)")
q.wrong("degree again", "lambda new:", "lambda new, deg:")
q.wrong(
    "sine terms",
    "polyBasis(x, deg)",
    "np.c_[polyBasis(x, deg), np.sin(5 * x)]",
    "polyBasis(new, deg)",
    "np.c_[polyBasis(new, deg), np.sin(5 * new)]",
)
q.wrong("state shared", "Z =", "global w\nZ =")
q.wrong("^ for **", "polyBasis(x, deg)", "np.array([x ^ j for j in range(deg + 1)]).T")

q = Q("leastSquaresPeriodic", "x, y", """
    basis = lambda x: np.c_[polyBasis(x, 3), np.sin(5 * x)]
    w = np.linalg.lstsq(basis(x), y)[0]
    return lambda new: basis(new) @ w""")  # fmt: skip
q.right("np.sin(5 * x)", "np.sin(2 * np.pi * x / 1.26), np.cos(2 * np.pi * x / 1.26)", "x, 3", "x, 5")
q.right("np.sin(5 * x)", "np.sin(np.outer(x, range(1, 9))), np.cos(np.outer(x, range(1, 9)))")
q.right("np.sin(5 * x)", "np.exp(-((x[:, None] - np.linspace(-10, 10, 60)) ** 2) / 0.3)")
q.wrong("wave not captured", "np.sin(5 * x)", "np.sin(x)")
q.wrong("predict tied to a number of rows", "np.sin(5 * x)", "np.sin(5 * x), np.cos(y * x)")
q.wrong("trend not captured", "x, 3", "x, 1")
q.wrong("period not quite", "5 * x", "5.09 * x")
q.wrong("library", "return lambda new: np.interp(new, x, y)")
q.wrong("overfits", "polyBasis(x, 3), np.sin(5 * x)", "np.polynomial.chebyshev.chebvander(x / 10, 100)")
q.wrong("basis missing in predict", "return leastSquares(np.c_[polyBasis(x, 3), np.sin(5 * x)], y)")
q.right(
    "basis = lambda x: np.c_[polyBasis(x, 3), np.sin(5 * x)]",
    "columns = lambda x, f: np.c_[polyBasis(x, 3), np.sin(f * x), np.cos(f * x)]\n"
    "best = min(np.arange(4, 6, 0.03), key=lambda f: np.linalg.lstsq(columns(x, f), y)[1][0])\n"
    "basis = lambda x: columns(x, best)",
)
q.right(
    "trend = np.poly1d(np.polyfit(x, y, 3))\n"
    "size = 2 * np.mean(np.sin(5 * x) * (y - trend(x)))\n"
    "return lambda new: trend(new) + size * np.sin(5 * new)"
)
q.wrong("a smoother", "return lambda new: y[np.argpartition(abs(new[:, None] - x), 15)[:, :15]].mean(axis=1)")
q.wrong("interpolates", "return lambda new: y[np.searchsorted(x, new).clip(0, len(x) - 1)]")
