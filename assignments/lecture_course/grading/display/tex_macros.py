"""Rewrite the TeX that JupyterLab's MathJax accepts as the TeX that the converter does.

Macros are expanded here, within a budget. The converter would run out of memory on one that doubles its argument.
"""

import re
from itertools import pairwise
from typing import NamedTuple

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#\d|.", re.DOTALL)
MOST_TOKENS = 5000  # in one formula
MOST_EXPANDED = 200_000  # tokens, in one notebook
DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\def", r"\let", r"\DeclareMathOperator"}
OTHER_DEFINER = re.compile(r"\\([gex]def|futurelet|global|csname|(re)?newenvironment)")
TEXTS = {r"\text", r"\textrm", r"\textbf", r"\textit", r"\texttt", r"\textsf"}
UPRIGHT = {r"\rm", r"\mathrm", r"\text"}  # as an operator's name is anyway
IN_TEXT = {"^": r"{\textasciicircum}"} | {typed: rf"{{\{sign}}}" for sign in "_&#%" for typed in (sign, "\\" + sign)}
SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
MISSING_COMMANDS = r"""
    \def\mbox{\text} \def\hbox{\text} \def\pmb{\boldsymbol} \def\require#1{} \def\label#1{} \def\smash#1{{#1}}
    \def\substack#1{\begin{subarray}{c}#1\end{subarray}} \def\cancelto#1#2{\cancel{#2}^{#1}} \def\cr{\\}
    \newcommand\bbox[2][]{\boxed{#2}} \def\colorbox#1{\fbox} \def\widetilde{\tilde}
    \def\matrix#1{\begin{matrix}#1\end{matrix}} \def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}} \def\vec{\overrightarrow}
""" + "".join(rf"\def\{size}{{}}" for size in SIZES.split())
# Each environment's stand-in, and its columns. JupyterLab numbers no equation that has no \tag.
ENVIRONMENTS = {
    "align": ("align*", ""),
    "alignat": ("align*", ""),
    "alignedat": ("aligned", ""),
    "eqnarray": ("darray", "{rcl}"),
    "equation": ("equation*", ""),
    "flalign": ("align*", ""),
    "gather": ("gather*", ""),
    "multline": ("gather*", ""),
    "smallmatrix": ("matrix", ""),
    "split": ("aligned", ""),
}


class TexError(ValueError):
    """A formula is malformed, or too long."""


class Macro(NamedTuple):
    """The definition of a command."""

    body: list[str]
    parameters: int = 0
    default: list[str] | None = None  # of the first parameter, if that is optional


class Tokens:
    """The part of a formula that is still to be read."""

    def __init__(self, tex: str) -> None:
        self.stack = TOKEN.findall(tex)[::-1]

    def take(self, wanted: str) -> bool:
        """Read the next token if it is this one, and say whether it was."""
        while self.stack and self.stack[-1].isspace():
            self.stack.pop()
        if self.stack[-1:] != [wanted]:
            return False
        self.stack.pop()
        return True

    def argument(self) -> list[str]:
        """Read a group in braces, or else one token."""
        if self.take("{"):
            return self.until("}")
        if not self.stack:
            raise TexError("an argument is missing")
        return [self.stack.pop()]

    def optional(self) -> list[str] | None:
        """Read an argument in square brackets, if there is one."""
        return self.until("]") if self.take("[") else None

    def until(self, closer: str) -> list[str]:
        """Read past the next ``closer`` outside braces, and return what came before it."""
        read: list[str] = []
        depth = 0
        while self.stack:
            token = self.stack.pop()
            if token == closer and depth == 0:
                return read
            depth += (token == "{") - (token == "}")
            read.append(token)
        raise TexError(f"{closer} is missing")


class Macros:
    """The commands that a notebook has defined so far."""

    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.budget = MOST_EXPANDED
        self.expand(MISSING_COMMANDS)

    def expand(self, tex: str) -> str:
        """Return the formula with its definitions noted and removed, and its macros replaced."""
        tokens, written = Tokens(tex), []
        while tokens.stack:
            token = tokens.stack.pop()
            if token in DEFINERS:
                self._define(token, tokens)
            elif token in self.defined:
                self._call(self.defined[token], tokens)
            elif token == r"\mathop":
                self._put_back(_operator(tokens.argument()), tokens)
            elif token == r"\\" and tokens.stack[-1:] == ["["]:
                tokens.optional()  # extra space between rows
                written.append(token)
            elif token in TEXTS:
                written += self._text(token, tokens)
            elif token in (r"\begin", r"\end"):
                written += _environment(token, tokens)
            else:
                written.append(token)
        if len(written) > MOST_TOKENS or any(t in DEFINERS or OTHER_DEFINER.fullmatch(t) for t in written):
            raise TexError("it is too long, or defines what cannot be expanded")
        return "".join(token + _gap(token, following) for token, following in pairwise([*written, ""]))

    def _define(self, definer: str, tokens: Tokens) -> None:
        star = ["*"] if tokens.take("*") else []
        name = "".join(tokens.argument()).strip()
        if not name.startswith("\\"):
            raise TexError("only a command can be defined")
        if definer == r"\DeclareMathOperator":
            macro = Macro([r"\operatorname", *star, "{", *tokens.argument(), "}"])
        elif definer == r"\def":
            parameters = "".join(tokens.until("{")).count("#")
            macro = Macro(tokens.until("}"), parameters)
        elif definer == r"\let":
            tokens.take("=")
            macro = Macro(tokens.argument())
        else:
            count, default = "".join(tokens.optional() or "0").strip(), tokens.optional()
            if not re.fullmatch("[0-9]", count):
                raise TexError("the number of parameters is not a digit")
            macro = Macro(tokens.argument(), int(count), default)
        self.defined[name] = macro

    def _call(self, macro: Macro, tokens: Tokens) -> None:
        arguments = [] if macro.default is None else [tokens.optional() or macro.default]
        while len(arguments) < macro.parameters:
            arguments.append(tokens.argument())
        by_name = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        for token in reversed(macro.body):
            self._put_back(by_name.get(token, [token]), tokens)

    def _text(self, command: str, tokens: Tokens) -> list[str]:
        """Return a text command up to any formula within it. That formula, and the rest, are left to be read."""
        words = tokens.argument()
        if words.count("$") >= 2:
            start = words.index("$")
            end = words.index("$", start + 1)
            self._put_back(["{", *words[start + 1 : end], "}", command, "{", *words[end + 1 :], "}"], tokens)
            words = words[:start]
        return [command, "{", *(IN_TEXT.get(token, token) for token in words), "}"]

    def _put_back(self, expansion: list[str], tokens: Tokens) -> None:
        self.budget -= len(expansion) + 1
        if self.budget < 0 or len(tokens.stack) + len(expansion) > MOST_TOKENS:
            raise TexError("its macros expand too far")
        tokens.stack += reversed(expansion)


def _gap(token: str, following: str) -> str:
    """Return the space that keeps a letter from joining the name of the command before it."""
    return " " if token[0] == "\\" and token[1:].isalpha() and following[:1].isalpha() else ""


def _operator(argument: list[str]) -> list[str]:
    """Return the argument of a \\mathop as an operator's name, which can take limits, or else as it is."""
    name = [token for token in argument if token not in UPRIGHT]
    if any(token.startswith(r"\math") for token in name):
        return ["{", *argument, "}"]
    return [r"\operatorname", "*", "{", *name, "}"]


def _environment(command: str, tokens: Tokens) -> list[str]:
    """Return the beginning or end of an environment, under a name that the converter knows."""
    name = "".join(tokens.argument())
    stand_in, columns = ENVIRONMENTS.get(name.removesuffix("*"), (name, ""))
    if command == r"\end":
        columns = ""
    elif name.startswith(("alignat", "alignedat")):
        tokens.argument()  # the number of columns
    return [command, "{", *TOKEN.findall(stand_in), "}", *columns]
