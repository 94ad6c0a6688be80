"""Replace the modules that would do a question's work by stand-ins.

Confinement makes their files unreadable. These make the failure plain: importing one works, and calling into it raises
the ImportError by which a check knows that the work was handed over.
"""

from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Absent(ModuleType):
    """This stand-in has every attribute, and raises ImportError when one is called."""

    __all__: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Absent(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **options: Any) -> None:
        raise ImportError(f"{self.__name__} is not available while a notebook is graded", name=self.__name__)

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type]:
        """Return a class to inherit from in this stand-in's place. Making an instance of it raises ImportError."""
        return (type(self.__name__.rpartition(".")[2], (), {"__new__": staticmethod(self.__call__)}),)


class HiddenModuleFinder:
    """This import hook gives a stand-in for each hidden module."""

    def __init__(self, hidden: list[str]) -> None:
        self.prefixes = tuple(f"{name}." for name in hidden)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not f"{name}.".startswith(self.prefixes):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Absent(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Does nothing, since a stand-in has no code."""
