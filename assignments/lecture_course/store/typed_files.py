"""Read and write TOML and JSON files as typed values. Each JSON file that must be kept names its format's version."""

import difflib
import json
import tomllib
from collections.abc import Callable
from datetime import date, datetime, time
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from .. import CourseError
from . import files

VERSION = 3
T = TypeVar("T")
Json = dict[str, Any]

# What to say for each of pydantic's kinds of error.
WANTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a number",
    "bool_type": "true or false",
    "datetime_type": "a time like 2027-02-01T23:59:00, without quotes",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "greater_than": "more than 0",
    "greater_than_equal": "0 or more",
}


def _end_of_day(value: Any) -> Any:
    return datetime.combine(value, time(23, 59, 59)) if type(value) is date else value


def _number_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


Time = Annotated[datetime, BeforeValidator(_end_of_day)]
Text = Annotated[str, BeforeValidator(_number_as_text)]  # a student number need not be in quotes
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0)]


class Section(BaseModel):
    """A table of a TOML file that people edit."""

    model_config = ConfigDict(strict=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            for key in table.keys() - cls.model_fields.keys():
                near = difflib.get_close_matches(key, cls.model_fields, 1) or cls.model_fields
                raise ValueError(f"there is no setting {key}. Did you mean {' or '.join(near)}?")
        return table


_adapter: Callable[[Any], TypeAdapter] = cache(TypeAdapter)


def typed(kind: type[T], data: Any) -> T:
    """Validate JSON data, and return it as a ``kind``."""
    return _adapter(kind).validate_python(data)


def as_json(record: Any) -> Any:
    """Return a typed value as JSON data."""
    return _adapter(type(record)).dump_python(record, mode="json")


def read_toml(path: Path, kind: type[T]) -> T:
    """Read a TOML file as a ``kind``. A missing file counts as an empty one."""
    try:
        return typed(kind, tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {})
    except ValidationError as error:
        raise CourseError(f"{path.name}: {_first_fault(error)}") from None
    except ValueError as error:
        is_repeated = "twice" in str(error) or "overwrite" in str(error)
        remedy = ". Each heading may stand only once, and so may each setting under it." if is_repeated else ""
        raise CourseError(f"{path.name}: {error}{remedy}") from None


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    where = ".".join(part for part in fault["loc"] if isinstance(part, str))
    if fault["type"] in WANTED:
        return f"{where} must be {WANTED[fault['type']]}, not {fault['input']!r}"
    message = str(fault.get("ctx", {}).get("error", fault["msg"]))
    return f"in {where}, {message}" if where else message


def read_record(path: Path, kind: type[T]) -> T | None:
    """Read a JSON file as a ``kind``, or return None if there is no file."""
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        version = stored.pop("version")
        if version > VERSION:
            raise later_release(path)
        if version != VERSION:
            raise ValueError(version)
        return typed(kind, stored)
    except (ValueError, KeyError, AttributeError, TypeError):
        raise CourseError(f"{path} is damaged. Restore it, or delete it and run the command that made it.") from None


def write_record(path: Path, record: Any) -> None:
    """Write a typed value as a JSON file that names its format's version."""
    write_json(path, as_json(record))


def write_json(path: Path, fields: Json) -> None:
    """Write a record's fields, with today's version first."""
    versioned = {"version": VERSION} | {name: value for name, value in fields.items() if name != "version"}
    files.write(path, json.dumps(versioned, indent=1, ensure_ascii=False))


def later_release(path: Path) -> CourseError:
    """Return the error for a file whose format is newer than this release."""
    return CourseError(f"{path} was written by a later release. Upgrade this one.")


def read_cache(path: Path, kind: type[T]) -> T | None:
    """Read a cache file, or return None if it cannot be read."""
    try:
        return _adapter(kind).validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None


def write_cache(path: Path, record: Any) -> None:
    """Write a typed value as a JSON file that can be made again."""
    files.write(path, json.dumps(as_json(record)))
