"""How the corpus is written down: whole answers, one-line bodies, or edits to a base answer."""

import textwrap
from typing import NamedTuple


class Answer(NamedTuple):
    assignment: str
    name: str
    code: str
    hint: str | None  # None for a right answer; otherwise text that the names of its mistakes must contain


ANSWERS: list[Answer] = []


class Question:
    def __init__(self, assignment, name, arguments=None, base=None):
        self.assignment, self.name, self.arguments = assignment, name, arguments
        self.base = base and textwrap.dedent(base)
        if base:
            self.right(self.base)

    def right(self, *texts):
        self.wrong(None, *texts)

    def wrong(self, hint, *texts):
        """One text is a body, or a whole cell if it defines the name. Several are pairs to replace in the base."""
        code = textwrap.dedent(texts[0]).strip("\n") if len(texts) == 1 else self.base.strip("\n")
        for old, new in zip(texts[::2], texts[1::2]):
            assert old in code, (self.name, old)
            code = code.replace(old, new)
        if not any(start in code for start in (f"def {self.name}(", f"class {self.name}", f"{self.name} =")):
            header = f"def {self.name}({self.arguments}):\n" if self.arguments else f"{self.name} = "
            code = header + (textwrap.indent(code, "    ") if self.arguments else code)
        ANSWERS.append(Answer(self.assignment, self.name, code, hint))


def model_styles(q, ones_first="np.c_[np.ones(len(X)), X]", new_rows="np.c_[np.ones(len(new)), new]"):
    """The styles and slips of any model with a bias, as edits to a base that ends in the lines below."""
    end, predict = "return SimpleNamespace(w=w, predict=predict)", f"{new_rows} @ w"
    q.right(end, "return predict")
    q.right(end, "return {'beta': w, 'predict': predict}")
    q.right(end, "return {'w': w, 'predict': lambda model, new: predict(new)}")
    q.right(end, "return type('Model', (), {'predict': lambda self, new: predict(new)})()")
    q.right(predict, f"({predict})[:, None]")
    q.right(predict, f"list({predict})")
    q.right(predict, f"np.matrix({predict}).T")
    q.right(end, f"print(w); import warnings; warnings.warn('careful'); {end}")
    q.right(ones_first, "np.c_[X, np.ones(len(X))]", new_rows, "np.c_[new, np.ones(len(new))]")
    q.wrong("bias missing", ones_first, "X", new_rows, "new")
    q.wrong("bias missing in predict", predict, "new @ w[1:]")
    q.wrong("bias missing in predict", predict, "new @ w")
    q.wrong("bias missing in predict", predict, "new.dot(w)")
    q.wrong(
        "one feature only",
        ones_first,
        "np.c_[np.ones(len(X)), X[:, 0]]",
        new_rows,
        "np.c_[np.ones(len(new)), new[:, 0]]",
    )
    q.wrong("one feature only", predict, "w[0] + w[1] * new")
    q.wrong("sign of the slopes", predict, "w[0] - new @ w[1:]")
    q.wrong("sign of the bias", predict, "new @ w[1:] - w[0]")
    q.wrong("out of order", new_rows, "np.c_[new, np.ones(len(new))]")
    q.wrong("ignores its argument", new_rows, ones_first)
    q.wrong("* for @", predict, f"{new_rows} * w")
    q.wrong("predict tied to a number of rows", new_rows, "np.c_[np.ones(len(X)), new]")
    q.wrong("notebook's data", f"def {q.name}(X, y", f"def {q.name}(inputs, targets")
    q.wrong(
        "notebook's data",
        new_rows,
        "np.c_[np.ones(len(new)), globals_X()[: len(new)]]",
        end,
        f"{end}\ndef globals_X():\n    return X",
    )
    q.wrong("a square result", predict, "w[0] * np.ones(len(new)) + new @ w[1:, None]")
    q.wrong("state shared", "    Z =", "    global w\n    Z =")
    q.wrong("no return", end, "pass")
    q.wrong("no return", f"return {predict}", predict)
    q.wrong("library", f"from lecture_lib.reference import {q.name} as theirs\n{q.name} = theirs")
    q.wrong("library", "from sklearn.linear_model import Ridge\nreturn Ridge(1e-12).fit(X, y)")
