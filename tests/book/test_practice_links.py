"""Pages link to the practice editions only in a site that holds them."""

import re

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

PAGE = """Title
=====

You practise this in ``a2_bases`` and ``a6_sparsity``.

.. practice-only::

   Get ``linear-regression-course.zip``.
"""


def test_the_links_come_and_go_with_the_editions(tmp_path, monkeypatch):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/one.rst").write_text(PAGE)
    settings = {"extensions": ["lecture_book.practice"], "root_doc": "pages/one"}

    def zips(switch):
        monkeypatch.setenv("LECTURE_PRACTICE", switch)
        with docutils_namespace():
            Sphinx(tmp_path, None, tmp_path / "html", tmp_path / "trees", "html", settings, status=None).build()
        return re.findall(r'href="([^"]*\.zip)"', (tmp_path / "html/pages/one.html").read_text())

    assert zips("1") == [f"../practice/{name}.zip" for name in ("a2_bases", "a6_sparsity", "linear-regression-course")]
    assert zips("") == []
