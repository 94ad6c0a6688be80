"""Run the chapters side by side into MyST-NB's cache, where Sphinx then finds their outputs."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn, JupyterCacheAbstract
from myst_nb.core.execute import NotebookClientBase, create_client
from myst_nb.core.read import create_nb_reader
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.display import progress_message

MOST_KERNELS = 4  # each holds its own SciPy and scikit-learn in memory
THREAD_LIMITS = ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"]


class Silent(logging.LoggerAdapter):
    """A logger for MyST-NB that drops every message."""

    def log(self, *args: Any, **options: Any) -> None:
        pass


def run_chapters(app: Sphinx, env: Any, pages: list[str]) -> None:
    """Fill the cache for the pages that Sphinx is about to read.

    A page that fails is not cached. Sphinx then runs it again as it reads it, and reports the cell and the error.
    """
    if env.mystnb_config.execution_mode != "cache" or len(pages) < 2:
        return
    for name in THREAD_LIMITS:  # the kernels fill the cores, so further threads would only wait for each other
        os.environ.setdefault(name, "1")
    cache = get_cache(env.mystnb_config.execution_cache_path)
    paths = [str(env.doc2path(page)) for page in pages]
    chapters = [chapter for path in paths if (chapter := _chapter_to_run(env, path, cache))]
    # Each kernel is a process, which a thread only waits for. The cache is not safe in threads, so it is written here.
    with progress_message("running the chapters"), ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        for chapter, succeeded in zip(chapters, pool.map(_run, chapters)):
            if succeeded:
                join_printed(chapter.notebook)
                bundle = CacheBundleIn(chapter.notebook, str(chapter.path))
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)


def _chapter_to_run(env: Any, path: str, cache: JupyterCacheAbstract) -> NotebookClientBase | None:
    """Return MyST-NB's runner for a page, or None if it is no notebook, is cached, or has settings of its own."""
    try:
        text = Path(path).read_text(encoding=env.config.source_encoding)
        reader = create_nb_reader(path, env.myst_config, env.mystnb_config, text)
        notebook = reader.read(text) if reader else None
    except Exception:  # Sphinx reports it when it reads the page
        return None
    if notebook is None or env.mystnb_config.metadata_key in notebook.metadata:
        return None
    with suppress(KeyError):
        cache.match_cache_notebook(notebook)
        return None
    return create_client(notebook, path, env.mystnb_config.copy(execution_mode="force"), Silent(None))


def _run(chapter: NotebookClientBase) -> bool:
    """Put the outputs into the chapter's notebook, and return whether all its cells ran."""
    with suppress(Exception):
        chapter.start_client()  # `with chapter` would also take the quoted numbers out of the outputs
    return bool(chapter.exec_metadata and chapter.exec_metadata["succeeded"])


def join_printed(notebook: NotebookNode) -> None:
    """Join the pieces of each cell's printed text. A busy kernel cuts it anywhere, and MyST-NB ends a line there."""
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        for index in reversed(range(1, len(outputs))):
            earlier, later = outputs[index - 1], outputs[index]
            if earlier.output_type == later.output_type == "stream" and earlier.name == later.name:
                earlier.text += outputs.pop(index).text


def with_outputs(env: Any, notebook: NotebookNode) -> NotebookNode:
    """Return a page's notebook with its outputs. MyST-NB saves it without them when it takes them from the cache."""
    try:
        return get_cache(env.mystnb_config.execution_cache_path).merge_match_into_notebook(notebook)[1]
    except KeyError:  # the page's settings keep it out of the cache
        return notebook
