"""A student's Markdown keeps its words, and loses only its power."""

import base64
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course.grading.display.markup import markdown_to_html
from lecture_course.grading.display.tex_macros import Macros

PIECES = [
    *("<script>", "</script>", "<img src=x onerror=go()>", "<svg onload=go()>", "<a href='javascript:go()'>", "<math>"),
    *("[x](javascript:go())", "![x](https://example.org/x.png)", "$\\href{javascript:go()}{x}$", "$\\text{<script>}$"),
    *("<math style=background:url(x)>", "\\def\\a#1{", "\\a", "}", "\\begin{align}", "\\end{align}", "\\text{"),
    *("<style>", "<iframe src=x>", "<!--", "-->", "<b", ">", "\n\n", "```", "$", '"', "<mtext>", "<table>", " "),
]


def parsed(source, **options):
    return BeautifulSoup(markdown_to_html(source, **options), "html.parser")


@pytest.mark.parametrize("text", ["if a<b and c>d then", "<script>go()</script>", "a list<int> or <your answer>"])
def test_what_only_looks_like_a_tag_stays_text(text):
    assert parsed(text).text.strip() == text


def test_formatting_maths_tables_and_links_are_kept():
    page = parsed("x<sub>1</sub> $a<b$ [book](https://example.org)\n\n| a |\n|---|\n| 1 |")
    assert [page.sub.text, page.math.text, page.a["href"], page.td.text] == ["1", "a<b", "https://example.org", "1"]


@pytest.mark.parametrize("key", ["my working.png", "my%20working.png"])
def test_a_pasted_picture_is_embedded_under_either_spelling_of_its_name(key):
    picture = base64.b64encode(b"\x89PNG and the rest").decode()
    page = parsed("![](attachment:my%20working.png)", attachments={key: {"image/png": picture}})
    assert page.img["src"] == f"data:image/png;base64,{picture}"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_nothing_that_runs_or_fetches_gets_through(pieces):
    for tag in parsed("".join(pieces)).find_all():
        assert tag.name not in ("script", "style", "svg", "iframe")
        assert not {"onerror", "onload", "src", "href"} & tag.attrs.keys() and "url" not in tag.get("style", "")


FORMULAS = r"""
$\text{if $x>0$ and max_iter is 50% done}$
$\DeclareMathOperator*{\argmax}{arg\,max} \argmax_w f$
$\newcommand{\R}{\mathbb{R}} \newcommand{\norm}[2][2]{\|#2\|_#1} \norm{w} \in \R^d$
$$\mathop{\rm min}\limits_w \mathop{\mathrm{argmin}}_w \sum_{\substack{i \\ j}} \mbox{a} \cancelto{0}{x} \Large \pmb y$$
$$|w| = \begin{cases} w & \text{if } w > 0 \\[4pt] -w & \text{otherwise} \end{cases}$$
$$\left[\begin{array}{c|c} a & b \\ \hline c & d \end{array}\right] \begin{bmatrix} 1 \\ \vdots \end{bmatrix}^\top$$
\begin{alignat*}{2} a &= b \tag*{A} \label{a} \\ c &= d \nonumber \end{alignat*}
\\[ \underbrace{a*b*c}_{\textbf{bias}} + \color{red}{\overline{x}} + \widetilde{w} + \sqrt{\frac12} \\]
"""


@pytest.mark.parametrize("source", [*FORMULAS.strip().splitlines(), "So\n$$\na\n- b\n=\nc\n$$"])
def test_what_jupyterlab_typesets_is_one_formula(source):
    page = parsed(source)
    assert len(page("math")) == 1 and "\\" not in page.text and not re.search(r"\$|4pt|%done", page.text)


@pytest.mark.parametrize(
    "source",
    [r"$\frac{a$", r"$\nosuch x$", "$a^$", r"$\def\a#1{\a{#1#1}}\a x$", r"$\text{\gdef\a{}}$", "$" + "x" * 9000 + "$"],
    ids=lambda source: source[:20],
)
def test_a_bad_formula_shows_as_its_source_and_spoils_no_other(source):
    page = parsed(f"{source} and $y$")
    assert page.code.text == source and [formula.text for formula in page("math")] == ["y"]


@pytest.mark.parametrize("source", ["`$a` and `$b`", "```\n$a$\n\n$b$\n```", "    $a$", r"\$5 or \$6", "$5\n\n$6"])
def test_dollars_in_code_escaped_or_in_two_paragraphs_are_no_formula(source):
    page = parsed(source)
    assert not page.math and page.text.count("$") == source.count("$")


def test_a_bar_in_a_formula_does_not_split_a_table_cell():
    assert parsed("| a |\n|---|\n| $|w|$ |").td.math.text == "|w|"


def test_a_macro_holds_in_later_cells_of_its_own_notebook_only():
    macros = Macros()
    parsed(r"$\newcommand{\mine}{z}$", macros=macros)
    assert parsed(r"$\mine$", macros=macros).math.text == "z" and not parsed(r"$\mine$").math
