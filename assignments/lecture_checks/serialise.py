"""Plain data: None, booleans, text, numbers, arrays, tables, and lists and dicts of these. It crosses as JSON."""

from __future__ import annotations

import base64
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import tables

# Bounds on what an answer can send back.
MOST_ENTRIES = 500_000
MOST_CHARACTERS = 1000
MOST_LEVELS = 3
MOST_WHOLE_LEVELS = 8
MOST_EXACT = 2**53  # a key beyond this becomes text, since such numbers can be chosen to share a hash
LONG_DICT = 100
LONG_LIST = 20  # from this length, a list is read as an array

STORED_AS = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}  # by an array's kind


def type_in_words(value: Any) -> str:
    """Return the name of the value's type with its article, such as "a list" or "an int"."""
    name = type(value).__name__
    return f"an {name}" if name.lower().startswith(("a", "e", "i", "o", "nd")) else f"a {name}"


def plain(value: Any, depth: int = 0) -> Any:
    """Return a copy that has no behaviour of its own. What is not data becomes ``{"opaque": what it was}``."""
    if value is None:
        return None
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, str):
        return str(value)[:MOST_CHARACTERS]
    if isinstance(value, Mapping) and depth < MOST_LEVELS and len(value) < LONG_DICT:
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and depth < MOST_LEVELS and len(value) < LONG_LIST:
        return [plain(item, depth + 1) for item in value]
    try:
        a = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        if a.size > MOST_ENTRIES:
            return {"opaque": f"an array of shape {a.shape}"}
        return np.real_if_close(a).astype(float, casting="unsafe" if a.dtype == object else "same_kind")
    except Exception:
        if tables.is_table(value) and value.ndim == 1:
            value = value.tolist()
        return whole(value, depth)


def whole(value: Any, depth: int = 0) -> Any:
    """Return plain data as ``plain`` does, but keep a table's labels, and read no list or text as numbers."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, (bool, str)):
        return value[:MOST_ENTRIES] if isinstance(value, str) else value
    if isinstance(value, (int, float)):
        return float(value)
    if tables.is_table(value) and value.size <= MOST_ENTRIES:
        return tables.describe(value)
    if depth < MOST_WHOLE_LEVELS:
        if isinstance(value, Mapping) and len(value) <= MOST_ENTRIES:
            return {_key(key): whole(item, depth + 1) for key, item in value.items()}
        if isinstance(value, (list, tuple)) and len(value) <= MOST_ENTRIES:
            return [whole(item, depth + 1) for item in value]
        if hasattr(value, "tolist") and np.size(value) <= MOST_ENTRIES:
            return whole(value.tolist(), depth + 1)
    return {"opaque": type_in_words(value)}


def _key(key: Any) -> Any:
    """Return a dict's key as plain data: a number, text or None, or a tuple of these. A date becomes text."""
    if isinstance(key, np.generic):
        key = key.item()
    if isinstance(key, (tuple, list)):  # JSON turns a tuple into a list
        return tuple(map(_key, key))
    if key is None or isinstance(key, bool):
        return key
    if isinstance(key, (int, float)) and abs(key) <= MOST_EXACT:
        return int(key) if key == int(key) else float(key)
    return tables.as_text(key)


def dumps(data: Any) -> str:
    return json.dumps(_encoded(data))


def _encoded(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [_encoded(item) for item in value]
    if isinstance(value, dict):
        if all(isinstance(key, str) for key in value):
            return {key: _encoded(item) for key, item in value.items()}
        return {"$pairs": _encoded(list(value.items()))}
    if tables.is_table(value):
        return {"$table": tables.describe(value)}
    if isinstance(value, np.ndarray) and value.dtype.kind in "UO":
        return {"$entries": _encoded(value.tolist()), "is_text": value.dtype.kind == "U"}
    if isinstance(value, np.ndarray) and value.dtype.kind in STORED_AS:
        kind = STORED_AS[value.dtype.kind]
        return {"$array": base64.b64encode(value.astype(kind).tobytes()).decode(), "kind": kind, "shape": value.shape}
    raise ValueError(
        f"{type_in_words(value)} cannot travel. Use numbers, text, booleans, arrays, DataFrames, Series, or lists and"
        " dicts of them"
    )


def loads(text: str | bytes, with_tables: bool = False) -> Any:
    """Read what ``dumps`` wrote. Use ``with_tables`` only for trusted text: a student's never reaches pandas."""

    def decode(item: dict[str, Any]) -> Any:
        if "$array" in item:
            kind = item["kind"] if item["kind"] in STORED_AS.values() else "<f8"
            return np.frombuffer(base64.b64decode(item["$array"]), kind).reshape(item["shape"]).copy()
        if with_tables and "$table" in item:
            return tables.rebuild(item["$table"])
        if with_tables and "$entries" in item:
            return np.array(item["$entries"], dtype=str if item["is_text"] else object)
        if "$pairs" in item:
            return {_key(key): value for key, value in item["$pairs"]}
        return item

    return json.loads(text, object_hook=decode)
