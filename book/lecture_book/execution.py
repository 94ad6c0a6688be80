"""Run the chapters side by side into MyST-NB's cache, where Sphinx then finds their outputs."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_cache import get_cache
from myst_nb.core.execute import create_client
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
    """Fill the cache for the pages that Sphinx is about to read."""
    if env.mystnb_config.execution_mode != "cache" or len(pages) < 2:
        return
    for name in THREAD_LIMITS:  # the kernels fill the cores, so further threads would only wait for each other
        os.environ.setdefault(name, "1")
    get_cache(env.mystnb_config.execution_cache_path).list_cache_records()  # makes its tables before the threads do
    # Each kernel is a process of its own, so a thread only waits for it.
    with progress_message("running the chapters"), ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        list(pool.map(lambda page: _run(env, str(env.doc2path(page))), pages))


def _run(env: Any, path: str) -> None:
    """Run a page's cells, unless their outputs are in the cache or the page has MyST-NB settings of its own.

    A page that fails is not cached. Sphinx then runs it again as it reads it, and reports the cell and the error.
    """
    with suppress(Exception):
        text = Path(path).read_text(encoding=env.config.source_encoding)
        reader = create_nb_reader(path, env.myst_config, env.mystnb_config, text)
        if reader is None:
            return
        notebook = reader.read(text)
        if env.mystnb_config.metadata_key not in notebook.metadata:
            create_client(notebook, path, env.mystnb_config, Silent(None), reader.read_fmt).start_client()


def with_outputs(env: Any, notebook: NotebookNode) -> NotebookNode:
    """Return a page's notebook with its outputs. MyST-NB saves it without them when it takes them from the cache."""
    try:
        return get_cache(env.mystnb_config.execution_cache_path).merge_match_into_notebook(notebook)[1]
    except KeyError:  # the page's settings keep it out of the cache
        return notebook
