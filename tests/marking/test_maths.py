"""Formulas are laid out in the browser as JupyterLab lays them out."""

import pytest

from lecture_checks.notebook.cells import Cell
from lecture_course.grading.display.markup import inert, markdown_to_html
from lecture_course.pages.render import cell_source, render

ROWS = r"p &= 1 \\ q + 100 &= 2"
ALIGNED = [
    rf"$$\begin{{aligned}} {ROWS} \end{{aligned}}$$",
    rf"So \begin{{align}} {ROWS} \end{{align}}",
    rf"\begin{{equation}}\begin{{split}} {ROWS} \end{{split}}\end{{equation}}",
    r"\begin{eqnarray} p &=& 1 \\ q + 100 &=& 2 \end{eqnarray}",
    rf"<center>$$\begin{{aligned}} {ROWS} \tag{{7}} \end{{aligned}}$$</center>",
]


def show(page, source):
    """Show an answer as it is stored, and then cleaned again for a page."""
    shown = cell_source(Cell(inert(markdown_to_html(source)), is_code=False))
    page.set_content(render("base.html", title="Maths").replace("</body>", f"{shown}</body>"))


def boxes(page, text):
    return [found.bounding_box() for found in page.locator(f"math :text-is('{text}')").all()]


def test_two_rows_are_two_rows_with_their_equals_signs_in_line(page):
    for source in ALIGNED:
        show(page, source)
        upper, lower = boxes(page, "=")
        assert lower["y"] > upper["y"] + 12 and upper["x"] == pytest.approx(lower["x"], abs=1), source
        assert "&" not in page.inner_text("body") and "(1)" not in page.inner_text("body")


def test_limits_boxes_strikes_and_tags_are_drawn(page):
    show(page, r"$$\arg\min_w \boxed{b} \cancel{c} \tag{7}$$")
    (limit,), (operator,), (tag,) = boxes(page, "w"), boxes(page, "min"), boxes(page, "(7)")
    assert limit["y"] > operator["y"] + operator["height"] / 2 and limit["x"] < operator["x"] + operator["width"]
    assert tag["x"] > operator["x"] + 300
    around = "element => getComputedStyle(element.parentElement)"
    assert page.locator("mi:text-is('b')").evaluate(f"{around}.borderTopStyle") == "solid"
    assert "gradient" in page.locator("mi:text-is('c')").evaluate(f"{around}.backgroundImage")
