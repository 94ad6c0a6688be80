"""pandas tables as plain data, and back. Only a question that has a table needs pandas."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

KIND = "pandas type"  # the entry by which a dict is known to describe a table


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.DataFrame, pandas.Series))


def describe(table: Any) -> dict[str, Any]:
    if table.ndim == 1:
        return {KIND: "Series", "index": _labels(table.index), "name": _entry(table.name), "data": [_column(table)]}
    data = [_column(table.iloc[:, at]) for at in range(table.shape[1])]
    return {KIND: "DataFrame", "index": _labels(table.index), "columns": _labels(table.columns), "data": data}


def _labels(index: Any) -> list[dict[str, Any]]:
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    return [_column(level) | {"name": _entry(level.name)} for level in levels]


def _column(column: Any) -> dict[str, Any]:
    described = {"dtype": str(column.dtype), "values": [_entry(value) for value in column.tolist()]}
    if described["dtype"] == "category":
        return described | {"categories": _column(column.dtype.categories), "ordered": bool(column.dtype.ordered)}
    return described


def _entry(value: Any) -> Any:
    """Return one entry as plain data: None for whatever is missing, and text for a date or the like."""
    if sys.modules["pandas"].isna(value) is True:
        return None
    if isinstance(value, np.generic):
        value = value.item()
    return value if isinstance(value, (bool, int, float, str)) else as_text(value)


def as_text(value: Any) -> str:
    """Return the value as text, in which a time of midnight is left off its date."""
    return str(value) if isinstance(value, str) else str(value).removesuffix(" 00:00:00")


def rebuild(described: dict[str, Any]) -> Any:
    import pandas as pd  # deferred, since most questions have no table

    def column(fields: dict[str, Any]) -> Any:
        if fields["dtype"] == "category":
            categories = column(fields["categories"])
            codes = {value: code for code, value in enumerate(fields["categories"]["values"])}
            found = [codes.get(value, -1) for value in fields["values"]]
            return pd.Series(pd.Categorical.from_codes(found, categories, fields["ordered"]))
        return pd.Series([np.nan if value is None else value for value in fields["values"]], dtype=fields["dtype"])

    def labels(levels: list[dict[str, Any]]) -> Any:
        indexes = [pd.Index(column(level), name=level["name"]) for level in levels]
        return indexes[0] if len(indexes) == 1 else pd.MultiIndex.from_arrays(indexes)

    index, data = labels(described["index"]), [column(fields) for fields in described["data"]]
    if described[KIND] == "Series":
        return data[0].set_axis(index).rename(described["name"])
    frame = pd.DataFrame(dict(enumerate(data)), index=range(len(index)))
    return frame.set_axis(index).set_axis(labels(described["columns"]), axis=1)
