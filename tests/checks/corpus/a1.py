from functools import partial

from .entries import Question

Q = partial(Question, "a1_quadratics")

q = Q("evaluations", base='{"a": [40, 60], "b": 16, "c": [5, 8], "d": [[5, 8], [8, 13]], "e": 18}')
q.right("[40, 60]", "np.array([[40.0], [60.0]])", "16", "np.array([[16]])")
q.right("[5, 8],", "(5, 8),", "18", "np.trace(np.matrix([[5, 8], [8, 13]]))")
q.wrong("entry-by-entry", "[[5, 8], [8, 13]]", "[[1, 4], [4, 9]]")
q.wrong("norm not squared", "16", "11 + 5**0.5")
q.wrong("", "[40, 60]", "100")
q.wrong("", "18", "...")

q = Q("identities", base="""dict(
    a=True, c=True, f=True, g=True, h=True, b={"x": [1, 2]}, d=dict(x=[1, 0], y=[1, 1], z=[0, 1]),
    e=dict(A=[[1, 2], [3, 4]], B=[[0, 1], [1, 0]]), i=dict(A=[[1, 2], [3, 4]], B=[[0, 1], [1, 0]]))""")  # fmt: skip
q.right('{"x": [1, 2]}', '(False, {"x": np.ones((3, 1)), "A": np.eye(3)})')
q.right("a=True", "a=np.allclose(1, 1)", "c=True", "c='true'", "[[0, 1], [1, 0]]", "np.diag([1.5, 2])")
q.wrong("", "[[0, 1], [1, 0]]", "np.eye(2)")
q.wrong("", '{"x": [1, 2]}', "False")
q.wrong("", '{"x": [1, 2]}', '{"x": [3]}')
q.wrong("", "h=True", "h=dict(A=[[1, 2], [3, 4]], B=[[0, 1], [1, 0]])")
q.wrong("", "dict.fromkeys('abcdefghi', True)")

q = Q("linearDerivatives", "x, a, alpha", "return a, np.zeros((len(x), len(x)))")
q.right("return a[:, None], 0")
q.right("return [list(a), 0 * np.outer(x, x)]")
q.wrong("constant kept", "return a + alpha, 0")
q.wrong("Hessian of a linear", "return a, np.eye(len(x))")
q.wrong("a vector for the Hessian", "return a, np.zeros_like(x)")
q.wrong("", "return a")

q = Q("mixedDerivatives", "x, a, A, b", "return a + A.T @ a + A.T @ b, np.zeros_like(A)")
q.right("return a + (a + b) @ A, 0")
q.right("return np.matrix(a + a @ A + b.dot(A)), A - A")
q.wrong("transpose", "A.T @ a", "A @ a")
q.wrong("transpose", "A.T @ b", "A @ b")
q.wrong("", "np.zeros_like(A)", "A + A.T")

q = Q("quadraticDerivatives", "x, W, A, B", "H = 2 * np.eye(len(x)) + 2 * W + A @ B + B.T @ A.T\nreturn H @ x, H")
q.right("M = np.identity(x.size) + W + A.dot(B)\nreturn (M + M.T) @ x, M + M.T")
q.right("2 * W", "W + W.T", "H @ x", "x @ H")
q.wrong("symmetric", "A @ B + B.T @ A.T", "2 * A @ B")
q.wrong("factor of 2 in one term", "2 * W", "W")
q.wrong("term missing", " + 2 * W", "")
q.wrong("wrong order", "B.T @ A.T", "A.T @ B.T")
q.wrong("identity matrix", "2 * np.eye(len(x))", "2")

q = Q("weightedDerivatives", "x, A, b, W", "return A.T @ W @ (A @ x - b), A.T @ W @ A")
q.right("H = A.T @ W @ A\nreturn H @ x - b @ W @ A, H")
q.right("S = (W + W.T) / 2\nreturn (A @ x - b) @ S @ A, np.einsum('ij,ik,kl', A, S, A)")
q.wrong("factor of 2", "A.T @ W", "2 * A.T @ W")
q.wrong("transpose", "A.T", "A")
q.wrong("W ignored", "@ W ", "")

q = Q("ridgeDerivatives", "x, A, b, lam", "return lam * x + A.T @ (A @ x - b), lam * np.eye(len(x)) + A.T @ A")
q.right("A.T @ (A @ x - b)", "sum((a @ x - t) * a for a, t in zip(A, b))")
q.right("A.T @ A", "sum(np.outer(a, a) for a in A)")
q.wrong("λ halved", "lam *", "lam / 2 *")
q.wrong("λ ignored", "lam *", "0 *")
q.wrong("λ ignored", "lam * np.eye(len(x)) + ", "")
q.wrong("sign of one term", "x - b", "x + b")
q.wrong("diagonal", "lam * np.eye(len(x))", "lam")

q = Q("quadraticMinimizer", "A, b", "return np.linalg.solve((A + A.T) / 2, -b)")
q.right("return -2 * np.linalg.inv(A + A.T) @ b[:, None]")
q.right("return list(np.linalg.lstsq(A + A.T, -2 * b)[0])")
q.wrong("symmetric", "(A + A.T) / 2", "A")
q.wrong("sign lost", "-b", "b")
q.wrong("sign lost", "return np.linalg.solve(A, b)")
q.wrong("each entry inverted", "return -((A + A.T) / 2) ** -1 @ b")
q.wrong("factor of 2", " / 2", "")

q = Q("weightedMinimizer", "A, b, W", "return np.linalg.solve(A.T @ W @ A, A.T @ W @ b)")
q.right("L = np.linalg.cholesky(W).T\nreturn np.linalg.lstsq(L @ A, L @ b)[0]")
q.right("return np.linalg.pinv(A.T @ W @ A) @ (b @ W @ A)")
q.wrong("W squared", "return np.linalg.lstsq(W @ A, W @ b)[0]")
q.wrong("each entry inverted", "return (A.T @ W @ A) ** -1 @ A.T @ W @ b")
q.wrong("W ignored", "@ W ", "")
q.wrong("diagonal", "@ W ", "@ np.diag(np.diag(W)) ")

q = Q("ridgeMinimizer", "A, b, lams", "return np.linalg.solve(A.T @ A + np.diag(lams), A.T @ b)")
q.right("return np.linalg.lstsq(np.vstack([A, np.diag(lams**0.5)]), np.r_[b, 0 * lams])[0]")
q.right("np.diag(lams)", "lams * np.eye(len(lams))")
q.wrong("diagonal", "np.diag(lams)", "lams")
q.wrong("each entry inverted", "return 1 / (A.T @ A + np.diag(lams)) @ (A.T @ b)")
q.wrong("λ squared", "return np.linalg.lstsq(np.vstack([A, np.diag(lams)]), np.r_[b, 0 * lams])[0]")
q.wrong("λ multiplied by n", "np.diag(lams)", "len(b) * np.diag(lams)")
