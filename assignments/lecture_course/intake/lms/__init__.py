"""List the learning management systems (LMSs).

Each module here that has a ``SYSTEM`` is one, under the module's name.
"""

import importlib
import pkgutil

from .base import System

_modules = {found.name: importlib.import_module(f".{found.name}", __name__) for found in pkgutil.iter_modules(__path__)}
SYSTEMS: dict[str, System] = {name: module.SYSTEM for name, module in _modules.items() if hasattr(module, "SYSTEM")}
