"""Find which answers an answer may call, and write code that replaces those alone by the master's solutions."""

import ast
import re
from collections.abc import Iterator

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.syntax import Unreadable, bound_names, parse_cell, parse_statements

FUNCTION = "_masters_answers"
OWN_VERSIONS = "_own_answers"
RESTORING_CODE = f"globals().update({OWN_VERSIONS})"
REPEATING = (ast.For, ast.While, ast.Lambda, ast.FunctionDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
COMMENT = re.compile(r"(?m)(^|\s)#[^'\"\n]*$")


def dependencies_of(names: set[str], cells: list[Cell]) -> set[str]:
    """Return the names that these may depend on.

    They are the words in the cells that define them, in the cells that define those, and so on. An alias hides none.
    """
    reached, waiting = set(names), [cell for cell in cells if cell.is_code]
    while True:
        defining = [cell for cell in waiting if cell.names & reached]
        if not defining:
            return reached
        waiting = [cell for cell in waiting if not cell.names & reached]
        reached |= {word for cell in defining for word in re.findall(r"\w+", COMMENT.sub("", cell.source))}


def passed_on_by(name: str, cells: list[Cell]) -> set[str]:
    """Return the names whose results this answer may merely hand back, perhaps after some arithmetic.

    What it uses only in a loop or an inner function is a part of its own method, and is left out.
    """
    sources: dict[str, set[str]] = {}  # what each function's result, or each variable, is made from
    for cell in cells:
        for statement in parse_cell(cell.source).tree.body if cell.is_code else []:
            match statement:
                case ast.FunctionDef(function, body=body):
                    sources.setdefault(function, set()).update(_returned_names(body))
                case ast.Assign(value=value):
                    for target in bound_names(statement):
                        sources.setdefault(target, set()).update(_names_in(getattr(value, "body", value)))
    reached = {name}
    while more := {source for known in reached for source in sources.get(known, ())} - reached:
        reached |= more
    return reached


def _returned_names(body: list[ast.stmt]) -> set[str]:
    """Return the outside names from which a function's result is made, other than in a loop or an inner function."""
    local: dict[str, set[str]] = {}
    returned: set[str] = set()
    for node in (node for statement in body for node in _run_once(statement)):
        if isinstance(node, ast.Assign | ast.Return) and node.value:
            made_from = {source for used in _names_in(node.value) for source in local.get(used, {used})}
            if isinstance(node, ast.Return):
                returned |= made_from
            else:
                local |= dict.fromkeys(bound_names(node), made_from)
    return returned


def _names_in(expression: ast.AST) -> set[str]:
    return {node.id for node in _run_once(expression) if isinstance(node, ast.Name)}


def _run_once(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and those within it in the order of the source, without any that may run repeatedly."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, REPEATING):
            yield node
            waiting += reversed(list(ast.iter_child_nodes(node)))


def injection_code(names: list[str], solutions: list[str], checked: str) -> str:
    """Return code that binds ``names`` to the master's solutions, until ``RESTORING_CODE`` is run.

    Where they call the answer that is being ``checked``, they get the student's.
    The master's cells run inside a function, so that its helpers and the student's cannot replace each other.
    """
    statements = [statement for source in solutions for statement in parse_statements(source, "the master")]
    statements = [statement for statement in statements if not isinstance(statement, Unreadable)]
    statements = [statement for statement in statements if checked not in bound_names(statement)]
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
    keeping = f"{OWN_VERSIONS} = {{name: globals().get(name) for name in {names!r}}}"
    module.body[:0] = [*outside, *ast.parse(keeping).body]
    return ast.unparse(module)


def _must_be_at_top(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.ImportFrom):
        return False
    return statement.module == "__future__" or statement.names[0].name == "*"
