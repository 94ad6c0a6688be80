"""Gather the files from which pip can install this project, whether it runs from its repository or from a wheel."""

import tomllib
from importlib import resources
from pathlib import Path

from ..store import files
from ..store.bundled import ROOT


def project_files() -> dict[str, Path]:
    """Return the files that a wheel is built from, and the manual if it is here, by their paths in the repository."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    places = {name: Path(str(resources.files(Path(name).name))) for name in wheel["packages"]}
    places |= {name: ROOT / name for name in [*wheel["force-include"], "docs", "CHANGELOG.md"]}
    found = {name: place for name, place in places.items() if place.is_file()}
    for name, place in places.items():
        below = files.below(place).items()
        found |= {f"{name}/{inner}": path for inner, path in below if not inner.startswith("bundled/")}
    return found
