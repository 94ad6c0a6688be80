"""Rebuild a cell's outputs field by field, from what a kernel sent or a notebook saved, so that they are safe."""

import base64
import re
from typing import Any

from .markup import PICTURES, clean_html, inert, markdown_to_html

Output = dict[str, Any]  # in the notebook format
# What differs from run to run of the same code: addresses, and the timing magics' reports.
INCIDENTAL = re.compile(r"(?m)\b0x[0-9a-f]{6,}|^(CPU times|Wall time):.*|^.* per loop \(mean.*")


def clean_outputs(sent: Any) -> list[Output]:
    """Return the outputs with nothing in them but text, errors, clean HTML and pictures."""
    kept = []
    for item in sent if isinstance(sent, list) else []:
        kind = item.get("output_type") if isinstance(item, dict) else None
        if kind == "stream":
            kept.append(stream(_text(item.get("text")), "stderr" if item.get("name") == "stderr" else "stdout"))
        elif kind == "error" and isinstance(item.get("traceback"), list):
            kept.append(error(re.sub(r"\W", "", str(item.get("ename")))[:50], *map(str, item["traceback"])))
        elif kind in ("display_data", "execute_result") and isinstance(item.get("data"), dict):
            kept.append({"output_type": kind, "metadata": _clean_metadata(item), "data": _clean_data(item["data"])})
    return kept


def _clean_metadata(item: dict[str, Any]) -> dict[str, str]:
    """Return the only metadata that is kept, which is the digest of a figure's data."""
    metadata = item.get("metadata")
    if isinstance(metadata, dict) and "plotted" in metadata:
        return {"plotted": re.sub(r"\W", "", str(metadata["plotted"]))[:64]}
    return {}


def _clean_data(sent: dict[str, Any]) -> dict[str, str]:
    data = {"text/plain": _text(sent.get("text/plain", ""))}
    formatted = sent.get("text/markdown") or sent.get("text/latex")
    if "image/svg+xml" in sent:  # as a picture, it can run nothing
        drawing = base64.b64encode(_text(sent["image/svg+xml"]).encode(errors="replace")).decode()
        data["text/html"] = inert(f'<img alt="A drawing" src="data:image/svg+xml;base64,{drawing}">')
    elif "text/html" in sent:
        data["text/html"] = inert(clean_html(_text(sent["text/html"])))
    elif formatted:
        data["text/html"] = inert(markdown_to_html(_text(formatted)))
    for kind in PICTURES.keys() & sent.keys():
        try:
            data[kind] = base64.b64encode(base64.b64decode(_text(sent[kind]))).decode()
        except ValueError:
            continue
    return data


def _text(value: Any) -> str:
    """Return the value as one string. A saved notebook may hold a text as a list of its lines."""
    return "".join(map(str, value)) if isinstance(value, list) else str(value)


def is_picture(output: Output) -> bool:
    return any(kind.startswith("image/") for kind in output.get("data", {}))


def printed(outputs: list[Output]) -> str:
    """Return the text of clean outputs, without warnings and errors."""
    texts = []
    for output in outputs:
        if output.get("name") == "stdout":
            texts.append(output["text"])
        elif "data" in output and not is_picture(output):
            texts.append(f"\n{output['data'].get('text/plain', '')}\n")
    return "".join(texts)


def stream(text: str, name: str = "stdout") -> Output:
    """Return an output of printed text."""
    return {"output_type": "stream", "name": name, "text": text}


def error(name: str, *lines: str) -> Output:
    """Return an error output whose traceback is these lines."""
    return {"output_type": "error", "ename": name, "evalue": "", "traceback": list(lines)}
