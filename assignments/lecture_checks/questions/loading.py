"""A folder of questions as a Python package: run afresh each time, from its source, and apart from every other.

Each load makes a package under a new name. So an edit always counts, two courses never share a helper, and an import
inside a rule still works when the rule is called, long after the load.
"""

import ast
import builtins
import functools
import itertools
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

PREFIX = "lecture_questions_"
NEVER_HELPERS = {*sys.stdlib_module_names, "numpy", "scipy", "lecture_lib", "lecture_checks"}
_loads = itertools.count(1)


def load(folder: Path, name: str) -> ModuleType:
    """Run ``folder/name.py``."""
    folder = folder.absolute()
    path = folder / f"{name}.py"
    if not path.is_file():
        raise FileNotFoundError(f"{folder.name}/{path.name} is missing from {folder.parent}. Restore it, or write it.")
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    package = f"{PREFIX}{next(_loads)}"
    if (folder / "__init__.py").is_file():
        _run(package, folder / "__init__.py")
    else:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder)]
    return _run(f"{package}.{name.replace('.', '-')}", path)  # an assignment's name may hold a dot


def files_of(folder: Path, name: str) -> list[Path]:
    """Return the files that loading ``name`` can run, found by reading their import statements."""
    found: set[Path] = set()
    waiting = [folder / "__init__.py", folder / f"{name}.py"]
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            for parts in _imported_by(path, folder):
                for depth in range(1, len(parts) + 1):
                    target = folder.joinpath(*parts[:depth])
                    waiting += [target / "__init__.py", target.with_name(f"{target.name}.py")]
    return sorted(found)


def nodes_of(path: Path) -> tuple[ast.AST, ...]:
    """Return every node of a file's syntax tree. A faulty file has none, and loading it reports the fault."""
    return _nodes(path.read_bytes())


@functools.lru_cache  # a command asks about the same files many times
def _nodes(source: bytes) -> tuple[ast.AST, ...]:
    try:
        return tuple(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return ()


def _imported_by(path: Path, folder: Path) -> Iterator[list[str]]:
    """Yield the dotted names, from the top of ``folder`` down, that may be modules which this file imports."""
    within = list(path.relative_to(folder).parts)
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names if _is_helper(alias.name, folder))
        elif isinstance(node, ast.ImportFrom) and (node.level or _is_helper(node.module or "", folder)):
            parts = within[: -node.level] if node.level else []
            if node.module:
                parts += node.module.split(".")
            yield from ([*parts, alias.name] for alias in node.names)


def _is_helper(module: str, folder: Path) -> bool:
    """Return whether a plain ``import module`` means a file of the folder.

    An assignment called "statistics" hides nothing.
    """
    top = module.partition(".")[0]
    if top in NEVER_HELPERS:
        return False
    return (folder / f"{top}.py").is_file() or any((folder / top).glob("*.py"))


def _run(name: str, path: Path) -> ModuleType:
    loader = _Loader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None  # it is None only where no loader is given
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Compile the source. Cached bytecode would litter the course, and miss an edit within the same second."""
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        """Run the module with an ``import`` of its own, which reads ``import helper`` as ``from . import helper``."""
        package = self.name.partition(".")[0]
        folder = Path(sys.modules[package].__path__[0])

        def import_(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            is_namesake = name.partition(".")[0] == Path(self.path).stem  # sklearn.py means the real sklearn
            if level == 0 and not is_namesake and _is_helper(name, folder):
                return builtins.__import__(name, {"__package__": package}, None, fromlist, 1)
            return builtins.__import__(name, globals, locals, fromlist, level)

        vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_}
        super().exec_module(module)


class _Finder:
    """Gives the modules of these packages to ``_Loader``, and leaves all others alone."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith(PREFIX) or not path:
            return None
        folder = next(iter(path))
        spec = FileFinder(folder, (_Loader, [".py"])).find_spec(name)
        if spec is None:
            raise ModuleNotFoundError(f"{Path(folder, name.rpartition('.')[2])}.py is missing")
        return spec
