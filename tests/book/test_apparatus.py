"""Theorem numbers, the index and the figures' files, in a two-chapter book that builds quickly."""

import shutil
import zipfile

import pytest

from lecture_course.commands.book import build, build_pdf
from lecture_course.store.bundled import ROOT

TOC = """
format: jb-book
root: book/pages/index
parts:
  - {caption: First, numbered: 1, chapters: [file: book/pages/one]}
  - {caption: Second, numbered: 1, chapters: [file: book/pages/two]}
  - {caption: Reference, chapters: [file: book/pages/figures]}
"""
SLIDER = """
## A moving line

```{index} slope; of a line
```

```{code-cell}
from lecture_book import slider
slider(lambda ax, slope: ax.plot([0, slope]), [1, 2], label="slope", alt="A line & its slope")
```
"""


def theorem(title):
    return f"\n:::{{admonition}} Theorem: {title}\n:class: important\nIt holds.\n:::\n"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    pages = root / "book/pages"
    pages.mkdir(parents=True)
    shutil.copy(ROOT / "_config.yml", root)
    shutil.copy(ROOT / "book/pages/figures.md", pages)
    (root / "_toc.yml").write_text(TOC)
    front = (ROOT / "book/pages/lasso.md").read_text().split("\n# ")[0]
    (pages / "index.md").write_text("# A book\n")
    (pages / "one.md").write_text("# One\n" + theorem("alpha"))
    (pages / "two.md").write_text(f"{front}\n# Two\n" + theorem("beta") + theorem("gamma") + SLIDER)
    return root


@pytest.fixture(scope="module")
def small_site(source):
    return build(source, source).parent


def test_theorems_are_numbered_by_chapter(small_site):
    assert "Theorem 1.1: alpha" in (small_site / "book/pages/one.html").read_text()
    second = (small_site / "book/pages/two.html").read_text()
    assert "Theorem 2.1: beta" in second and "Theorem 2.2: gamma" in second


def test_the_sidebar_leads_to_the_index_and_the_index_to_the_chapter(page, small_site):
    page.goto((small_site / "book/pages/one.html").as_uri())
    page.locator(".bd-docs-nav").get_by_role("link", name="Index").click()
    page.get_by_role("link", name="of a line").click()
    assert "two.html#" in page.url


def test_a_sliders_still_is_offered_under_its_sections_name(small_site):
    name = "two-a-moving-line-1.png"
    listing = (small_site / "book/pages/figures.html").read_text()
    assert f'href="../../figures/{name}"' in listing and 'alt="A line &amp; its slope"' in listing
    assert (small_site / "figures" / name).read_bytes().startswith(b"\x89PNG")
    with zipfile.ZipFile(small_site / "figures.zip") as archive:
        assert archive.namelist() == [name]


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs LaTeX")
def test_the_pdf_numbers_theorems_and_prints_the_index(source):
    pdf = build_pdf(source, source)
    tex = pdf.with_suffix(".tex").read_text()
    assert "Theorem 1.1: alpha" in tex and "Theorem 2.2: gamma" in tex
    assert "of a line" in pdf.with_suffix(".ind").read_text()
    assert "{Index}" in pdf.with_suffix(".toc").read_text()
