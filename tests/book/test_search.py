"""The book's search, opened from a file as a reader would open it."""

import re
from urllib.parse import quote

from lecture_book.search import read_sections

TEX = re.compile(r"\\[a-zA-Z([|]|[_^]\{|\$")
RESULTS = """query => {
    Search.performSearch(query);
    return [...document.querySelectorAll('#search-results li')].map(item => ({
        page: item.querySelector('a').pathname.match(/(\\w+)\\.html/)[1], excerpt: item.querySelector('p').textContent,
    }));
}"""
TEACHERS = {
    "lasso": ["lasso", "LASSO", "L1", "subgradient", "subgrad", "basis pursuit"],
    "ridge": ["ridge", "regularization", "regularisation", "Tikhonov", "weight decay"],
    "least_squares": ["least squares", "pseudoinverse", "Moore–Penrose", "gradient descent"],
    "kkt": ["KKT", "Lagrange multipliers"],
    "validation": ["cross-validation", "RBF"],
    "robust": ["LAD", "least absolute deviations", "outliers"],
    "map": ["MLE", "prior", "Student-t"],
}


def test_the_chapter_that_teaches_a_term_is_first_and_each_page_comes_once_with_real_text(page, site):
    page.goto((site / "search.html").as_uri())
    for chapter, queries in TEACHERS.items():
        for query in queries:
            results = page.evaluate(RESULTS, query)
            pages = [result["page"] for result in results]
            assert pages[0] == chapter, query
            assert len(set(pages)) == len(pages), query
            assert len(results[0]["excerpt"].split()) >= 8, query
    assert page.faults == []


def test_no_passage_shows_tex(page, site):
    page.goto((site / "search.html").as_uri())
    text = page.evaluate("PAGES.flatMap(page => page.sections).flatMap(part => [part.heading, ...part.passages])")
    assert len(text) > 500
    assert TEX.findall(" ".join(text)) == []


def test_an_odd_query_gets_an_answer_and_stays_text(page, site):
    page.goto((site / "search.html").as_uri() + "?q=" + quote("<b>lasso</b>"))
    assert "match" in page.inner_text(".search-summary")
    assert page.locator("#search-results b").count() == 0
    for query in ["constructor", "__proto__", "the", "(", "\\", "-lasso", "3", " ", "λ", "lecture_lib.ridge"]:
        page.evaluate(RESULTS, query)
        assert "match" in page.inner_text(".search-summary"), query
    assert page.faults == []


def test_workings_solutions_and_folded_proofs_are_found_but_never_quoted():
    html = r"""<article><section id="top"><h1>Ridge</h1><p id="index-0">Take <span class="math">\(\lambda\)</span>.</p>
    <form class="drill"><details><p>working</p></details><template><p>variant</p></template></form>
    <div class="solution dropdown"><p>answer</p></div><div class="admonition dropdown"><p>proof</p></div>
    </section></article>"""
    (section,) = read_sections(html, [("penalty", "index-0")])
    assert section.passages == ["Take λ."]
    assert section.terms == ["penalty"]
    assert section.unquoted_words == ["answer", "proof", "working"]
