"""Tell the lines of a code cell that say something to a reader from those that only compute."""

import ast
import io
import re
import tokenize

from lecture_checks.notebook.syntax import parse_cell

WORD = re.compile(r"[\u3040-\u9fff]|(?<![\w%])[^\W\d_]+(?:['’/-][^\W\d_]+)*")  # Chinese and Japanese have no spaces
COLUMNS = re.compile(r"\S(?: {2,}|\t)\S|\s\|\s")
PHRASE, SENTENCE = 4, 6  # words. A label of a printed number is shorter than the first, and a title than the second.
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
SHOWING = ("print", "display", "Markdown", "HTML", "Latex")
CAPTIONS = ("title", "set_title", "suptitle", "text", "figtext", "annotate")
LABELS = ("label", "xlabel", "ylabel", "set_xlabel", "set_ylabel", "legend")
# What stands in a list of people beside their names: a bullet, an address, pronouns, or a number as in GPT-4.
BESIDE_NAMES = re.compile(
    r"^\s*(?:\d[.)]|[-+*])\s|https?://\S+|(?<!\S)[^\s@]+@\S+|(?i:\b(?:she|he|they)/\w+)|(?<=[A-Z]{2})-\d[\w.]*"
)
STUDENT_NUMBER = re.compile(r"(?<![\w.+=-])[A-Za-z]*\d{4,}[A-Za-z]?\b(?!\.\d)")
NO_HELP = re.compile(r"(?i)\b(?:none|nobody|no[ -]one|no help|nothing|n/a)\b|^\W*no\W*$")
JOINING = frozenset({"and", "van", "von", "der", "den", "de", "del", "da", "di", "dos", "la", "le", "al", "el", "bin"})


def length(text: str) -> int:
    """Return the number of words in the text."""
    return len(WORD.findall(text))


def is_sentence(line: str) -> bool:
    """Return whether a line is more than a list of names, with pronouns such as she/her."""
    words = [word for word in WORD.findall(line) if "/" not in word]
    return len(words) >= PHRASE and sum(not word[0].isupper() for word in words) >= PHRASE - 1


def is_more_than_names(line: str) -> bool:
    """Return whether a line of the names cell or the Help cell holds anything but people and "none"."""
    rest, numbers = STUDENT_NUMBER.subn(" ", BESIDE_NAMES.sub(" ", NO_HELP.sub(" ", line)))
    if re.search(r"[\d=^]", rest):
        return True
    words = [word for word in WORD.findall(rest) if word not in JOINING]
    if numbers and all(word.islower() for word in words):  # a name may be typed without capitals
        return len(words) > numbers * (PHRASE - 1)
    return any(word.islower() for word in words) or is_sentence(" ".join(words))


def prose_lines(source: str, judged: frozenset[str]) -> set[int]:
    """Return the numbers, from 1, of the lines with a comment, or with a string that is more than a label.

    What is assigned to a name in ``judged`` is for a check to read. In code that cannot be parsed, every line counts.
    """
    parsed = parse_cell(source)
    if not parsed.is_complete:
        return _every_line(source)
    tokens = tokenize.generate_tokens(io.StringIO(parsed.python).readline)
    lines = {token.start[0] for token in tokens if token.type == tokenize.COMMENT and re.search(r"\w", token.string)}
    for node in ast.walk(parsed.tree):
        if isinstance(node, ast.expr | ast.stmt) and _says_something(node, judged):
            lines |= _lines_of(node)
    return lines


def acting_lines(source: str) -> set[int]:
    """Return the numbers of the lines that do something when the cell runs, beyond defining and importing."""
    parsed = parse_cell(source)
    if not parsed.is_complete:
        return _every_line(source)
    return {line for node in parsed.tree.body if not isinstance(node, DEFINITIONS) for line in _lines_of(node)}


def _says_something(node: ast.AST, judged: frozenset[str]) -> bool:
    if isinstance(node, ast.Constant | ast.JoinedStr):
        return length(" ".join(_strings(node))) >= SENTENCE
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in SHOWING:
        texts = [text for argument in node.args for text in _strings(argument)]
        is_text_alone = all(map(_is_text_alone, node.args))
        return any(length(text) >= (1 if is_text_alone else PHRASE) and not _is_labels(text) for text in texts)
    if isinstance(node, ast.Call) and _writes_on_a_plot(node):
        return True
    if isinstance(node, ast.Assign) and any(getattr(target, "id", "") in judged for target in node.targets):
        return False
    if isinstance(node, ast.Expr | ast.Assign | ast.AnnAssign) and node.value:
        return _is_text_alone(node.value) and any(map(length, _strings(node.value)))
    return False


def _writes_on_a_plot(call: ast.Call) -> bool:
    """Return whether the call gives a plot a title or a note, or a label that is as long as a phrase."""
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    given = [(name, argument) for argument in call.args] + [(word.arg, word.value) for word in call.keywords]
    texts = [(role, text) for role, value in given if role in CAPTIONS + LABELS for text in _strings(value)]
    return any(text.strip() if role in CAPTIONS else length(text) >= PHRASE for role, text in texts)


def _is_labels(text: str) -> bool:
    """Return whether the text heads columns, or has places for numbers among a few words."""
    return bool(COLUMNS.search(text) or re.search(r"\{.*\}|%[.\d]*[dfgs]", text)) and length(text) < SENTENCE


def _is_text_alone(node: ast.AST) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _strings(node: ast.AST) -> list[str]:
    return [part.value for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def _lines_of(node: ast.expr | ast.stmt) -> set[int]:
    return set(range(node.lineno, (node.end_lineno or node.lineno) + 1))


def _every_line(source: str) -> set[int]:
    return set(range(1, source.count("\n") + 2))
