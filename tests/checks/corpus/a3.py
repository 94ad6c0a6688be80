from functools import partial

from .entries import Question

Q = partial(Question, "a3_validation")
SHUFFLE = "np.random.permutation(len(y))"

q = Q("chooseSigma", "X, y, sigmas", f"order = {SHUFFLE}\nreturn brokenSearch(X[order], y[order], sigmas)")
q.right("return min(sigmas, key=lambda s: meanSquaredError(leastSquaresRBF(X[::2], y[::2], s), X[1::2], y[1::2]))")
q.right("return min(sigmas, key=lambda s: crossValidate(X, y, s, 1e-6))")
q.right("""
def chooseSigma(X, y, sigmas, fit=leastSquaresRBF):
    train = np.random.default_rng().random(len(y)) < 0.8
    errors = [np.sum((fit(X[train], y[train], sigma=s).predict(X) - y)[~train] ** 2) for s in sigmas]
    return float(sigmas[np.argmin(errors)])""")
q.wrong("no shuffle", "return brokenSearch(X, y, sigmas)")
q.wrong("no shuffle", "return brokenSearch(X[::-1], y[::-1], sigmas)")
q.wrong("targets of other rows", "y[order]", "y")
q.wrong("training rows", "return min(sigmas, key=lambda s: meanSquaredError(leastSquaresRBF(X, y, s), X, y))")
q.wrong("", "return 1")
for train, held in [(f"{SHUFFLE}[::2]", f"{SHUFFLE}[::2]"), (f"{SHUFFLE}[::2]", "slice(None)")]:
    q.wrong(
        "training rows",
        f"a, b = {train}, {held}\nreturn min(sigmas, key=lambda s: meanSquaredError(leastSquaresRBF(X[a], y[a], s), X[b], y[b]))",
    )
q.wrong("index returned", "return np.argmin([crossValidate(X, y, s, 1e-6) for s in sigmas])")
SPLIT = f"a, b = np.array_split({SHUFFLE}, 2)\n"
ERRORS = "errors = [meanSquaredError(leastSquaresRBF(X[a], y[a], s), X[b], y[b]) for s in sigmas]\n"
LEAST = "return sigmas[np.argmin(errors)]"
q.right(SPLIT + ERRORS + LEAST)
q.right(SPLIT + ERRORS.replace("X[a], y[a], s", "X=X[a].tolist(), y=list(y[a]), sigma=np.array([s])") + LEAST)
q.wrong("error returned", SPLIT + ERRORS + "return min(errors)")
q.wrong("worst width", SPLIT + ERRORS + "return sigmas[np.argmax(errors)]")
ON_ALL_ROWS = ERRORS.replace("meanSquaredError(", "np.sum((").replace(", X[b], y[b])", ".predict(X) - y)[b] ** 2)")
q.right(SPLIT + ON_ALL_ROWS + LEAST)
q.wrong("not squared", SPLIT + ON_ALL_ROWS.replace(" ** 2", "") + LEAST)
SCORED = "errors = [{} for s in sigmas for p in [leastSquaresRBF(X[a], y[a], s).predict(X[b])]]\n"
q.wrong("not squared", SPLIT + SCORED.format("np.mean(y[b] - p)") + LEAST)
q.wrong("off by one", SPLIT + ERRORS + "return sigmas[np.argmin(errors) - 1]")
q.wrong("notebook's rows", "return min(sigmas, key=lambda s: meanSquaredError(leastSquaresRBF(X, y, s), Xtest, ytest))")
q.wrong("notebook's rows", SPLIT + ERRORS.replace("X[b], y[b]", "Xtest, ytest") + LEAST)
q.wrong(
    "notebook's data",
    f"""{SPLIT}Xa, ya, Xb, yb = X[a], y[a], X[b], y[b]
def chooseSigma(X, y, sigmas):
    return min(sigmas, key=lambda s: meanSquaredError(leastSquaresRBF(Xa, ya, s), Xb, yb))""",
)
q.wrong("odd number", SPLIT + ERRORS.replace("X[a]", "X[a].reshape(len(y) // 2, X.shape[1])") + LEAST)
LOOP = SPLIT + "{}\nfor s in sigmas:\n    e = meanSquaredError(leastSquaresRBF(X[a], y[a], s), X[b], y[b])\n    {}\n"
KEEP = "if e < least: least, best = e, s"
q.right(LOOP.format("least = np.inf", KEEP) + "return best")
q.right(LOOP.format("least = 1000", KEEP) + "return best")
for hint, start, keep in [
    ("small error", "best = None", "if e < 1: best = s"),
    ("small error", "best = None", "if e < 1 and not best: best = s"),
    ("last", "best = None", "if e < 90: best = s"),
    ("small error", "least = np.inf", "best, least = s if e < least else best, e"),
    ("small error", "seen = []", "seen.append(e); best = s if e <= seen[0] else best"),
    ("small error", "least = np.inf", "if e < least: least, best = e ** 0.5, s"),
]:
    q.wrong(hint, LOOP.format(start, keep) + "return best")
q.right(SPLIT + ERRORS + "return sigmas[np.argmin(np.round(errors, 2))]")
q.right(SPLIT + ERRORS + "return sigmas[np.argmax(1 - np.array(errors) / np.var(y[b]))]")
q.wrong("worst width", SPLIT + ERRORS + "return sigmas[np.argmax(np.array(errors) / np.var(y[b]))]")
HELD = "b, a = np.split(np.random.permutation(len(y)), [{}])\n"
q.right(HELD.format("len(y) // 10") + ERRORS + LEAST)
q.wrong("few rows held out", HELD.format(5) + ERRORS + LEAST)
q.right("""
    def error(s):
        held = np.isin(np.arange(len(y)), np.random.permutation(len(y))[: len(y) // 5])
        return meanSquaredError(leastSquaresRBF(X[~held], y[~held], s), X[held], y[held])
    return min(sigmas, key=error)""")
q.wrong("not collected", LOOP.format("", "errors = []; errors.append(e)") + LEAST)
for start in ("least, best = 0, sigmas[0]", "least, best = 0, None", "least = best = 0", "least = 0"):
    q.wrong("never replaced", LOOP.format(start, KEEP) + "return best")
q.wrong("last width", LOOP.format("least = np.inf", "if e < least: best = s") + "return best")
q.wrong("no return", SPLIT + ERRORS)
q.wrong("differ in number", SPLIT + ERRORS.replace("y[a]", "y") + LEAST)
q.wrong("lengths differ", SPLIT + ERRORS.replace("y[b]", "y") + LEAST)
q.wrong("used as positions", SPLIT + ERRORS + "return sigmas[min(errors)]")
q.wrong("last width", SPLIT + ERRORS + "return sigmas[-1]")
q.wrong("not two-dimensional", SPLIT + ERRORS.replace("X[a]", "X[a, 0]").replace("X[b]", "X[b, 0]") + LEAST)
q.wrong("not two-dimensional", SPLIT + ERRORS.replace("X[b]", "X[b, 0]") + LEAST)
q.wrong("columns changed", SPLIT + ERRORS.replace("X[a]", "X[a, :1]").replace("X[b]", "X[b, :1]") + LEAST)
q.wrong("no rows to fit or test", f"a, b = np.split({SHUFFLE}, [200])\n" + ERRORS + LEAST)
q.wrong("no rows to fit or test", f"a, b = np.split({SHUFFLE}, [0])\n" + ERRORS + LEAST)
q.wrong("None, perhaps from shuffle", "idx = np.random.shuffle(np.arange(len(y)))\na, b = idx[::2], idx[1::2]")
q.wrong(
    "not two-dimensional", "idx = np.random.shuffle(np.arange(len(y)))\nreturn brokenSearch(X[idx], y[idx], sigmas)"
)

q = Q("crossValidate", "X, y, sigma, lam", f"""
    n, total = len(y), 0
    for held in np.array_split({SHUFFLE}, 10):
        train = np.setdiff1d(np.arange(n), held)
        model = leastSquaresRBF(X[train], y[train], sigma, lam)
        total += np.sum((model.predict(X[held]) - y[held]) ** 2)
    return total / n""")  # fmt: skip
q.right("np.sum(", "np.mean(", "total / n", "total / 10")
q.right(
    f"np.array_split({SHUFFLE}, 10)",
    "[fold for _, fold in __import__('sklearn.model_selection').model_selection.KFold(10, shuffle=True).split(X)]",
)
q.right("""
    labels, predicted = np.random.default_rng().permutation(len(y)) % 10, np.zeros((len(y), 1))
    for k in range(10):
        predicted[labels == k] = leastSquaresRBF(X[labels != k], y[labels != k, None], sigma, lam=lam).predict(X[labels == k])
    return np.mean((predicted.ravel() - y) ** 2)""")
q.right(f"""
    n, order, errors = len(y), {SHUFFLE}, []
    X, y = X[order], y[order]
    for k in range(10):
        a, b = k * n // 10, (k + 1) * n // 10
        model = leastSquaresRBF(np.vstack([X[:a], X[b:]]), np.r_[y[:a], y[b:]], sigma, lam)
        errors.append(meanSquaredError(model, X[a:b], y[a:b]))
    return sum(errors) / len(errors)""")
DEALT = f"np.array_split({SHUFFLE}, 10)"
q.right(DEALT, f"np.split({SHUFFLE}, n // 10 * np.arange(1, 10))")
for size in ("n // 9", "n // 20", "1"):
    q.wrong("uneven folds", DEALT, f"np.split({SHUFFLE}, {size} * np.arange(1, 10))")
for divisor in ("10", "1", "len(train)", "len(held)", "(n - 1)", "n / 10", "(n // 2)"):
    q.wrong("wrong divisor", "total / n", f"total / {divisor}")
q.wrong("wrong divisor", "np.sum(", "np.mean(")
q.wrong("not combined", "total +=", "total =")
q.wrong("not combined", "total += np.sum(", "total = np.mean(", "total / n", "total")
q.wrong("not combined", "return total / n", "    return total / len(held)")
q.wrong("no shuffle", SHUFFLE, "np.arange(n)")
q.wrong("targets of other rows", "y[train]", "y[: len(train)]")
q.wrong("", "y[held]", "y[: len(held)]")
q.wrong("training rows", "(X[held]) - y[held]", "(X) - y")
q.wrong("not two-dimensional", "X[train], y[train]", "np.delete(X, held), np.delete(y, held)")
q.wrong("wrong axis", "X[train]", "np.delete(X, held, axis=1)")
q.wrong("not squared", " ** 2", "")
q.wrong("squared after", "np.sum((", "(np.sum(")
q.wrong("sign in the residual", "- y[held]", "+ y[held]")
q.wrong("σ and λ swapped", "sigma, lam)", "lam, sigma)")
q.wrong("left over", "array_split", "split")
q.wrong("wrong sign", "total +=", "total -=")
q.wrong("^ for a power", "** 2", "^ 2")
q.wrong("no rows to fit or test", ", 10):", ", 10) + [np.arange(0)]:", "np.sum(", "np.mean(")
q.wrong("not ten folds", ", 10)", ", 5)")
q.right(", 10):", ", 10) + [np.arange(0)]:")
q.wrong("rows held out twice", f"np.array_split({SHUFFLE}, 10)", f"[{SHUFFLE}[: n // 10] for _ in range(10)]")
q.wrong("swapped", "X[train], y[train]", "X[held], y[held]", "(X[held]) - y[held]", "(X[train]) - y[train]")
q.wrong("root taken", "total / n", "(total / n) ** 0.5")
q.wrong("left over", f"np.array_split({SHUFFLE}, 10)", f"{SHUFFLE}[: n // 10 * 10].reshape(10, -1)")
q.wrong("broadcast", "np.sum(", "np.mean(", "total / n", "total / 10", "y[held]", "y[held, None]")
q.wrong("broadcast", "y[held]", "y[held, None]")
q.wrong("λ not passed on", "sigma, lam)", "sigma)")
q.wrong("tied to a number of rows", SHUFFLE, "np.random.permutation(400)")

q = Q("fitBestRBF", "X, y, sigmas, lam", """
    errors = [crossValidate(X, y, sigma, lam) for sigma in sigmas]
    best = sigmas[np.argmin(errors)]
    return leastSquaresRBF(X, y, best, lam)""")  # fmt: skip
q.right(
    "return leastSquaresRBF(X, y, best, lam)",
    "return {'sigma': best, 'predict': leastSquaresRBF(X[::-1], y[::-1], best, lam).predict}",
)
q.right("return min((crossValidate(X, y, s, lam), s, leastSquaresRBF(X, y, s, lam)) for s in sigmas)[2]")
BY_FOLD = f"""
    folds = np.array_split({SHUFFLE}, {{}})
    fit = lambda held, s: leastSquaresRBF(np.delete(X, held, axis=0), np.delete(y, held), s, lam)
    E = np.array([[meanSquaredError(fit(held, s), X[held], y[held]) for held in folds] for s in sigmas])
    return leastSquaresRBF(X, y, sigmas[np.argmin({{}})], lam)"""
for folds, score in [
    (10, "E.sum(1)"),
    (2, "E.mean(1)"),
    (3, "np.median(E, 1)"),
    (10, "np.median(E, 1)"),
    (5, "np.sqrt(E).mean(1)"),
    (5, "np.log(E).mean(1)"),
    (10, "E.mean(1) + E.std(1)"),
    (10, "E.max(1)"),
    (5, "-np.bincount(E.argmin(0))"),
]:
    q.right(BY_FOLD.format(folds, score))
for folds, score in [(10, "E.min(1)"), (3, "E.min(1)"), (10, "E[:, 0]"), (10, "E[:, -1]"), (5, "E[:, -1]")]:
    q.wrong("lucky fold", BY_FOLD.format(folds, score))
q.wrong("not the best", "sigmas[np.argmin(errors)]", "[sigmas[0], *sigmas[np.array(errors) < 30]][-1]")
q.wrong("not the best", "sigmas[np.argmin(errors)]", "sigmas[1:][np.diff(errors) < 0][-1]")
q.right("np.argmin(errors)", "np.argmin(np.round(errors, 2))")
q.wrong("no refit", "RBF(X, y,", "RBF(X[10:], y[10:],")
q.wrong("refit with another λ", "best, lam", "best")
q.wrong("refit with another λ", "best, lam", "best, 0")
q.wrong("search with another λ", "sigma, lam)", "sigma, 1e-6)")
q.wrong("swapped", "best, lam", "lam, best")
q.wrong("not the best σ", "argmin", "argmax")
q.wrong("not the best σ", "argmin(errors)", "argmin(errors) + 1")
q.wrong(
    "no cross-validation",
    "sigmas[np.argmin(errors)]",
    "chooseSigma(X, y, sigmas)",
    "crossValidate(X, y, sigma, lam)",
    "0",
)

q = Q(
    "costs",
    base='{"linear train": "O(nd^2 + d^3)", "linear predict": "O(td)", "RBF train": "O(n^2d+n^3)", "RBF predict": "O(tnd)"}',
)
for spelling in (
    "d²(n + d)",
    "n*d**2 + d**3 + n*d",
    "Θ(d^2 max(n, d))",
    "2 N D^2 + d^3/3",
    "O(ndd) + O(d^3)",
    "O(n x d^2 + d^3)",
):
    q.right("O(nd^2 + d^3)", spelling)
q.right('"O(n^2d+n^3)"', r'r"$\mathcal{O}\left(n^{2} \cdot d + n^{3}\right)$"', "O(tnd)", "d·n·t + nt")
for spelling in ("O(n^3)", "O(n^3 d)", "O(n^2 d + n^3 log n)", "cubic", "O(n^2 d + n3)", "O((n^2 d + n^3)"):
    q.wrong("", "O(n^2d+n^3)", spelling)
q.wrong("", "O(tnd)", "O(tn)")

q = Q("leastSquaresLocalRBF", "X, y, sigmas, lam", """
    basis = lambda rows: np.exp(-cdist(rows, X) ** 2 / (2 * sigmas**2))
    Z = basis(X)
    w = np.linalg.solve(Z.T @ Z + lam * np.eye(len(Z)), Z.T @ y)
    return SimpleNamespace(predict=lambda new: basis(new) @ w)""")  # fmt: skip
q.right("return leastSquaresRBF(X, y, sigmas, lam)")
q.right("cdist(rows, X) ** 2", "((rows**2).sum(1)[:, None] + (X**2).sum(1) - 2 * rows @ X.T)")
q.wrong("σ for σ²", "sigmas**2", "sigmas")
q.wrong("squared twice", "cdist(rows, X)", "cdist(rows, X, 'sqeuclidean')")
q.wrong("test rows", "cdist(rows, X)", "cdist(rows, rows)")
q.wrong("wrong axis", "sigmas**2", "sigmas[:, None] ** 2")
q.wrong("one feature only", "cdist(rows, X)", "(rows[:, :1] - X[:, 0])")
q.wrong("argument ignored", "lam *", "1e-8 *")
q.wrong("exp missing", "np.exp", "")
q.wrong("minus sign", "-cdist", "cdist")
q.wrong("ignores its argument", "basis(new)", "Z")
q.wrong("not on the diagonal", " * np.eye(len(Z))", "")
q.wrong("λ subtracted", "+ lam", "- lam")
q.wrong("wrong transpose", "Z.T @ y", "Z @ y")
q.wrong("elementwise", "Z.T @ Z", "Z.T * Z")
q.wrong("state shared", "Z = basis(X)", "global w\nZ = basis(X)")
