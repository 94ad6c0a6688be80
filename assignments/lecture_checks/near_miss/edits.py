"""The small edits that may mend a piece of code."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from .code_text import CodeText, Span, working_nodes

NUMPY = "_numpy"  # what an edit calls NumPy, which the notebook may know by any name
OPERATORS = [  # of which one is written for another
    ["+", "-", "*", "/", "@", "**"],
    ["/", "//", "%"],
    ["^", "**"],
    ["<", ">", "<=", ">=", "==", "!="],
    ["=", "+=", "-=", "*=", "/="],
    ["and", "or", "&", "|"],
]
OPERATOR = re.compile(r"[-+*/@%^<>=!&|]+|\band\b|\bor\b")
CONFUSED = [  # functions of which one is written for another
    "min max argmin argmax minimum maximum",
    "sum mean median prod cumsum cumprod max",
    "std var mean",
    "any all",
    "ones zeros eye empty arange",
    "ones_like zeros_like",
    "exp log log1p log10 sqrt square abs sign",
    "sin cos tan tanh",
    "floor ceil round",
    "inv pinv",
    "outer dot multiply",
    "column_stack vstack hstack concatenate",
    "c_ r_",
    "permutation shuffle",
    "array_split split",
    "sort argsort",
    "append extend",
    "pdf logpdf",
]
NUMPY_FUNCTIONS = "abs sqrt exp log sum mean diag ones zeros eye array vstack block linalg.inv linalg.norm"
OFTEN_LEFT_OUT = ["range", *(f"{NUMPY}.{name}" for name in NUMPY_FUNCTIONS.split())]
VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp)
BLOCKS = (ast.For, ast.While, ast.If)


class Edit(NamedTuple):
    span: Span
    new: str  # what takes the span's place
    question: str  # for the student, about the marked place
    marked: Span


class _Editor:
    """Each public method yields the edits of one kind at one node."""

    def __init__(self, code: CodeText) -> None:
        self.code = code
        self.nodes = list(working_nodes(code.tree))
        stored = [node for node in self.nodes if isinstance(node, (ast.Name, ast.Attribute)) and _is_stored(node)]
        parameters = [node.arg for node in ast.walk(code.tree) if isinstance(node, ast.arg)]
        self.names = [name for name in dict.fromkeys([*parameters, *map(code.of, stored)]) if name not in ("self", "_")]
        self.parents = {part: node for node in self.nodes for part in ast.iter_child_nodes(node)}

    def returns(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.Expr):
            yield self._edit(node, f"return {self.code.of(node)}", "Should this be returned?")

    def operators(self, node: ast.AST) -> Iterator[Edit]:
        span = self._operator(node)
        if span:
            for other in _others(self.code.at(span), OPERATORS):
                yield Edit(span, f" {other} ", "Is this the right operator?", span)

    def variables(self, node: ast.AST) -> Iterator[Edit]:
        if self._is_value(node) and (isinstance(node, ast.Name) or self.code.of(node) in self.names):
            for name in self.names:
                yield self._edit(node, name, "Is this the right variable?")

    def constants(self, node: ast.AST) -> Iterator[Edit]:
        value, parent = _constant(node), self.parents.get(node)
        if isinstance(value, bool):
            yield self._edit(node, str(not value), "Is this the right value?")
        elif isinstance(value, (int, float)) and not isinstance(parent, ast.UnaryOp):
            what = "number"
            if isinstance(parent, ast.Subscript):
                what = "index"
            elif isinstance(parent, ast.keyword) and parent.arg == "axis":
                what = "axis"
            half = value // 2 if isinstance(value, int) else value / 2  # a float for an integer may mend by its type
            for other in dict.fromkeys([value + 1, value - 1, 0, 1, 2, value * 2, half]):
                yield self._edit(node, f"({other})", f"Is this the right {what}?")

    def functions(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, (ast.Name, ast.Attribute)) and self.code.of(node) not in self.names:
            name, end = self.code.of(node).rpartition(".")[2], self.code.span(node).end
            span = Span(end - len(name), end)
            for other in _others(name, [group.split() for group in CONFUSED]):
                yield Edit(span, other, "Is this the right function?", span)

    def orders(self, node: ast.AST) -> Iterator[Edit]:
        question = "Are these in the right order?"
        if isinstance(node, ast.BinOp) and not isinstance(node.op, (ast.Add, ast.Mult)):
            left, operator, right = self._sides(node)
            asked = f"{question} Is each transposed or not, as it should be?" if operator == "@" else question
            yield self._edit(node, f"({right} {operator} {left})", asked)
        for first, second in combinations(_items(node), 2):
            span = Span(self.code.span(first).start, self.code.span(second).end)
            between = self.code.at(self.code.between(first, second))
            yield Edit(span, self.code.of(second) + between + self.code.of(first), question, span)

    def slices(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.Slice):
            lower, upper, step = (self.code.of(end) if end else "" for end in (node.lower, node.upper, node.step))
            starts, stops = [lower, "", "1", *self.names], [upper, "", "-1", *self.names]
            ends = [(upper, lower), *((start, upper) for start in starts), *((lower, stop) for stop in stops)]
            for start, stop in ends:
                yield self._edit(node, f"{start}:{stop}:{step}", "Does this slice take the right entries?")

    def removals(self, node: ast.AST) -> Iterator[Edit]:
        question = "Does this belong here?"
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr, ast.Break)):
            yield self._edit(node, "pass", question)
        if not self._is_value(node):
            return
        whole = self.code.span(node)
        for kept in _operands(node):
            inner = self.code.span(kept)
            before, after = Span(whole.start, inner.start), Span(inner.end, whole.end)
            marked = before if self.code.at(before).strip("( ") else after
            yield Edit(whole, self._enclosed(kept), question, marked)

    def axes(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.Call):
            for axis in ("axis=0", "axis=1", "axis=-1"):
                yield self._with_argument(node, axis, "Along which axis should this work?")

    def brackets(self, node: ast.AST) -> Iterator[Edit]:
        question, marked = "Are the brackets where you mean them to be?", self._operator(node)
        if isinstance(node, ast.BinOp) and marked:
            whole, (left, operator, right) = self.code.span(node), self._sides(node)
            if isinstance(node.left, ast.BinOp):
                first, inner, second = self._sides(node.left)
                yield Edit(whole, f"({first} {inner} ({second} {operator} {right}))", question, marked)
            if isinstance(node.right, ast.BinOp):
                first, inner, second = self._sides(node.right)
                yield Edit(whole, f"(({left} {operator} {first}) {inner} {second})", question, marked)

    def indents(self, node: ast.AST) -> Iterator[Edit]:
        """Move a block's first or last statement out of it, or the statement after a block into it."""
        code = self.code
        if isinstance(node, BLOCKS):
            question, indent = "Does this belong inside the loop or the `if`?", code.at(code.indent(node))
            first, last = node.body[0], node.body[-1]
            yield Edit(code.indent(last), indent, question, code.span(last))
            head = Span(code.span(node).start, code.span(first).start)
            hoisted = f"{code.of(first)}\n{indent}{code.at(head)}pass"
            yield Edit(Span(head.start, code.span(first).end), hoisted, question, code.span(first))
        if isinstance(node, (*BLOCKS, ast.FunctionDef)):
            for block, after in zip(node.body, node.body[1:]):
                if isinstance(block, BLOCKS):
                    deeper = code.at(code.indent(block.body[0]))
                    yield Edit(code.indent(after), deeper, "Is this indented as you mean it to be?", code.span(after))

    def transposes(self, node: ast.AST) -> Iterator[Edit]:
        if getattr(node, "attr", "") != "T" and getattr(self.parents.get(node), "attr", "") != "T":
            yield from self._around(node, ["{}.T"], "Should this be transposed?")

    def signs(self, node: ast.AST) -> Iterator[Edit]:
        yield from self._around(node, ["-{}"], "Does this have the right sign?")
        yield from self._around(node, ["~{}"], "Do you mean these entries, or the others?")

    def arguments(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.Call):
            for name in self.names:
                yield self._with_argument(node, name, "Is an argument missing here?")

    def indexes(self, node: ast.AST) -> Iterator[Edit]:
        yield from self._around(node, ["{}[:, None]", "{}.ravel()"], "Should this be flat, or a column?")
        indexes = ["0", "1", "1:", ":-1", *self.names, *(f":, {name}" for name in self.names)]
        parts = ["{}[" + index + "]" for index in indexes]
        yield from self._around(node, parts, "Is an index or a slice missing here?")
        yield from self._around(node, ["{}.copy()"], "Do you need this very array, or a copy of it?")

    def calls(self, node: ast.AST) -> Iterator[Edit]:
        if self._is_part_taken(node):
            return
        yield from self._around(node, ["len({})"], "Do you mean this, or its length?")
        calls = [function + "({})" for function in OFTEN_LEFT_OUT]
        yield from self._around(node, calls, "Is a function missing around this?")

    def terms(self, node: ast.AST) -> Iterator[Edit]:
        if not self._is_value(node) or self._is_part_taken(node):
            return
        names = [name for name in self.names if name != self.code.of(node)]
        yield from self._around(node, ["{} ** 2"], "Is a power missing here?")
        factors = ["2 * {}", "{} / 2", "1 / {}", *_with_each(names, "{} * #", "{} / #", "{} @ #", "# @ {}", "#.T @ {}")]
        yield from self._around(node, factors, "Is a factor or a divisor missing here?")
        terms = _with_each(["1", *names], "{} + #", "{} - #", "# - {}")
        yield from self._around(node, terms, "Is a term missing here?")

    def _edit(self, node: ast.AST, new: str, question: str) -> Edit:
        span = self.code.span(node)
        return Edit(span, new, question, span)

    def _around(self, node: ast.AST, forms: list[str], question: str) -> Iterator[Edit]:
        """Put a value in the place of each form's braces."""
        if self._is_value(node):
            for form in forms:
                yield self._edit(node, f"({form.format(self._enclosed(node))})", question)

    def _with_argument(self, call: ast.Call, argument: str, question: str) -> Edit:
        arguments = [*map(self.code.of, call.args), argument, *map(self.code.of, call.keywords)]
        return self._edit(call, f"{self.code.of(call.func)}({', '.join(arguments)})", question)

    def _enclosed(self, node: ast.AST) -> str:
        return f"({self.code.of(node)})"

    def _sides(self, node: ast.BinOp) -> tuple[str, str, str]:
        span = self._operator(node)
        assert span
        return self._enclosed(node.left), self.code.at(span), self._enclosed(node.right)

    def _operator(self, node: ast.AST) -> Span | None:
        sides: list[ast.expr]
        if isinstance(node, ast.BinOp):
            sides = [node.left, node.right]
        elif isinstance(node, ast.Compare):
            sides = [node.left, node.comparators[0]]
        elif isinstance(node, ast.BoolOp):
            sides = node.values[:2]
        elif isinstance(node, ast.AugAssign):
            sides = [node.target, node.value]
        elif isinstance(node, ast.Assign):
            sides = [node.targets[-1], node.value]
        else:
            return None
        between = self.code.between(*sides)
        uncommented = re.sub("#.*", lambda comment: " " * len(comment[0]), self.code.at(between))
        found = OPERATOR.search(uncommented)
        return Span(between.start + found.start(), between.start + found.end()) if found else None

    def _is_part_taken(self, node: ast.AST) -> bool:
        """Return whether an index or a dot follows. What is missing is then better marked on the whole."""
        parent = self.parents.get(node)
        return isinstance(parent, (ast.Attribute, ast.Subscript)) and node is parent.value

    def _is_value(self, node: ast.AST) -> bool:
        """Return whether the node is read as data. A called function is not, nor is the `np` of `np.sum`."""
        parent = self.parents.get(node)
        if not isinstance(node, VALUES) or _is_stored(node) or (isinstance(parent, ast.Call) and node is parent.func):
            return False
        text = self.code.of(node)
        is_module = isinstance(parent, ast.Attribute) and re.fullmatch(r"[\w.]+", text)
        return not is_module or text in self.names or text.partition(".")[0] in self.names


Kind = Callable[[_Editor, ast.AST], Iterator[Edit]]
CORRECTIONS: list[Kind] = [
    _Editor.returns,
    _Editor.brackets,
    _Editor.operators,
    _Editor.variables,
    _Editor.slices,
    _Editor.constants,
    _Editor.removals,
    _Editor.functions,
    _Editor.orders,
    _Editor.axes,
    _Editor.indents,
]
ADDITIONS: list[Kind] = [
    _Editor.transposes,
    _Editor.signs,
    _Editor.arguments,
    _Editor.indexes,
    _Editor.calls,
    _Editor.terms,
]


def edits_of(definitions: dict[str, CodeText], kinds: list[Kind]) -> Iterator[tuple[str, Edit]]:
    """Yield each edit of these kinds, with its definition's name."""
    editors = {name: _Editor(code) for name, code in definitions.items()}
    for kind in kinds:
        for name, editor in editors.items():
            for node in editor.nodes:
                for edit in kind(editor, node):
                    yield name, edit


def _others(word: str, groups: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(other for group in groups if word in group for other in group if other != word))


def _with_each(names: list[str], *forms: str) -> list[str]:
    return [form.replace("#", name) for name in names for form in forms]


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _constant(node: ast.AST) -> object:
    """Return the value of a constant, with its minus sign if it has one, or None for any other node."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        size = _constant(node.operand)
        return -size if isinstance(size, (int, float)) else None
    return node.value if isinstance(node, ast.Constant) else None


def _items(node: ast.AST) -> list[ast.expr]:
    """Return the parts of the node that commas separate."""
    if isinstance(node, ast.Call):
        return node.args
    return node.elts if isinstance(node, (ast.Tuple, ast.List)) else []


def _operands(node: ast.AST) -> list[ast.expr]:
    """Return the parts of the node that could stand in its place."""
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return [node.value]
    if isinstance(node, ast.Call):
        return [*node.args[:1], *(_operands(node.func) if isinstance(node.func, ast.Attribute) else [])]
    return []
