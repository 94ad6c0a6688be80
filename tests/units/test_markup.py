"""A student's Markdown keeps its words, and loses only its power."""

import base64

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course.grading.display.markup import markdown_to_html

PIECES = [
    *("<script>", "</script>", "<img src=x onerror=go()>", "<svg onload=go()>", "<a href='javascript:go()'>", "<math>"),
    *("[x](javascript:go())", "![x](https://example.org/x.png)", "$\\href{javascript:go()}{x}$", "$\\text{<script>}$"),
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
        assert not {"onerror", "onload", "src", "href"} & tag.attrs.keys()
