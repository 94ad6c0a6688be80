"""Find which answers an answer may call, and write code that replaces those alone by the master's solutions."""

import ast
import re

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.syntax import Unreadable, bound_names, parse_statements

FUNCTION = "_masters_answers"
COMMENT = re.compile(r"(?m)(^|\s)#[^'\"\n]*$")


def dependencies_of(name: str, cells: list[Cell]) -> set[str]:
    """Return the names that this one may depend on.

    They are the words in the cells that define it, in the cells that define those, and so on. An alias hides none.
    """
    reached, waiting = {name}, [cell for cell in cells if cell.is_code]
    while True:
        defining = [cell for cell in waiting if cell.names & reached]
        if not defining:
            return reached
        waiting = [cell for cell in waiting if not cell.names & reached]
        reached |= {word for cell in defining for word in re.findall(r"\w+", COMMENT.sub("", cell.source))}


def injection_code(names: list[str], solutions: list[str]) -> str:
    """Return code that binds ``names`` to the master's solutions.

    The master's cells run inside a function, so that its helpers and the student's cannot replace each other.
    """
    statements = [statement for source in solutions for statement in parse_statements(source, "the master")]
    statements = [statement for statement in statements if not isinstance(statement, Unreadable)]
    outside = [statement for statement in statements if _must_be_at_top(statement)]
    inside = [statement for statement in statements if not _must_be_at_top(statement)]
    own = sorted({*names, *(name for statement in inside for name in bound_names(statement))} - {"*"})
    # Each starts as the notebook's, since a cell may read a name before it sets it.
    parameters = ", ".join(f"{name}=globals().get({name!r})" for name in own)
    listed = ", ".join(names)
    module = ast.parse(f"def {FUNCTION}({parameters}): return [{listed}]\n[{listed}] = {FUNCTION}()")
    function = module.body[0]
    assert isinstance(function, ast.FunctionDef)
    carry_on = ast.ExceptHandler(ast.Name("Exception"), None, [ast.Pass()])
    function.body[:0] = [ast.Try([statement], [carry_on], [], []) for statement in inside]
    module.body[:0] = outside
    return ast.unparse(module)


def _must_be_at_top(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.ImportFrom):
        return False
    return statement.module == "__future__" or statement.names[0].name == "*"
