"""Write the passages that the site's search ranks and quotes, and link the index in the sidebar."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

# What a reader who learnt the subject elsewhere would type, under the chapter that treats it.
OTHER_NAMES = {
    "vectors": "linear algebra, matrix calculus, dot product, scalar product, positive semidefinite, PSD",
    "bases": "feature map, feature engineering, model matrix, intercept, dummy variables, one-hot, sigmoid",
    "least_squares": "pseudoinverse, Moore-Penrose, generalised inverse, pinv, OLS, ordinary least squares, WLS, SVD",
    "overfitting": "generalisation, underfitting, bias-variance tradeoff, model complexity, MSE, RMSE",
    "validation": "crossvalidation, CV, LOOCV, k-fold, holdout, hyperparameter tuning, model selection, RBF",
    "ridge": "regularisation, regulariser, Tikhonov, L2, L2 penalty, Lp, bridge regression, multicollinearity",
    "kkt": "Karush-Kuhn-Tucker, Lagrangian, constrained optimisation",
    "lasso": "L1, L1 regularisation, sparsity, basis pursuit, feature selection, variable selection, LARS",
    "robust": "LAD, least absolute deviations, MAE, L1 loss, median regression, Chebyshev, L-infinity, LP",
    "map": "MLE, maximum likelihood, maximum a posteriori, Bayesian, Laplacian, double exponential",
    "case_study": "CO2, Keeling curve, time series, forecasting",
}
INDEX_PART = "Reference"
# A word in any of these finds its page, but an excerpt never quotes it: it is folded, an answer, or not prose.
NEVER_QUOTED = "details, .dropdown, .toggle, .solution, .drill, .onlyprint, .cell, div.math, .admonition-title"
# fmt: off
SYMBOLS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "varepsilon": "ε", "eta": "η", "theta": "θ",
    "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "sigma": "σ", "tau": "τ", "phi": "φ", "Phi": "Φ",
    "ge": "≥", "le": "≤", "ne": "≠", "times": "×", "to": "→", "infty": "∞", "nabla": "∇", "|": "‖",
}
# fmt: on


@dataclass
class Section:
    """A place that a search result can open: a section of a page, or an entry of the library."""

    anchor: str
    heading: str
    terms: list[str] = field(default_factory=list)  # its entries in the index
    passages: list[str] = field(default_factory=list)
    unquoted_words: list[str] = field(default_factory=list)


def plain_formula(tex: str) -> str:
    """Return a simple formula in ordinary characters, and an ellipsis for any other."""
    text = tex.strip().removeprefix(r"\(").removesuffix(r"\)")
    text = re.sub(r"\\([a-zA-Z]+|\|)", lambda command: SYMBOLS.get(command[1], command[0]), text)
    text = text.replace("^2", "²")
    text = re.sub(r"_(\d)", lambda digit: "₀₁₂₃₄₅₆₇₈₉"[int(digit[1])], text)
    return "…" if re.search(r"[\\{}^_&]", text) else text


def text_of(element: Tag) -> str:
    return " ".join(element.get_text().split())


def read_sections(html: str, index_terms: Iterable[tuple[str, str]]) -> list[Section]:
    """Return a built page's sections in order. ``index_terms`` pairs each term with the id of its place."""
    article = BeautifulSoup(html, "html.parser").select("article")[0]
    for element in article.select(".headerlink, .eqno, script, style, template"):
        element.extract()
    for formula in article.select(".math"):
        formula.string = plain_formula(formula.get_text())

    sections: dict[int, Section] = {}  # by the identity of the element that holds the section
    for heading in article.select("section > :is(h1, h2, h3, h4), dl.py > dt[id]"):
        holder = heading.parent
        assert holder is not None
        name = heading.select_one(".descname") or heading
        sections[id(holder)] = Section(str(heading.get("id") or holder.get("id", "")), text_of(name))

    def section_of(element: Tag) -> Section:
        holders = (sections[id(holder)] for holder in (element, *element.parents) if id(holder) in sections)
        return next(holders, next(iter(sections.values())))

    places = {element["id"]: element for element in article.select("[id]")}
    for term, place in index_terms:
        if place in places:
            section_of(places[place]).terms.append(term)
    for element in reversed(article.select(NEVER_QUOTED)):
        section = section_of(element)
        section.unquoted_words = sorted({*section.unquoted_words, *re.findall(r"[^\W\d_]{2,}", element.get_text(" "))})
        element.extract()
    for element in article.select("p, dt:not(.sig)"):
        if text := text_of(element):
            section_of(element).passages.append(text)
    return list(sections.values())


def add_search(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Give the search page its script and every page's passages. Sphinx writes it after the pages that it searches."""
    if page != "search":
        return
    pages = []
    for name in sorted(app.env.found_docs):
        address = app.builder.get_target_uri(name)
        entries = app.env.domaindata["index"]["entries"].get(name, [])
        terms = [(term, place) for _, term, place, *_ in entries if place.startswith("index-")]
        sections = read_sections((Path(app.outdir) / address).read_text(encoding="utf-8"), terms)
        pages.append(
            {
                "address": address,
                "isChapter": bool(app.env.toc_secnumbers.get(name)),
                "otherNames": OTHER_NAMES.get(PurePosixPath(name).name, "").split(", "),
                "sections": [asdict(section) for section in sections],
            }
        )
    # A script, since a page that was opened from a file may not fetch another file.
    (Path(app.outdir) / "_static/passages.js").write_text(f"const PAGES = {json.dumps(pages)};", encoding="utf-8")
    app.add_js_file("passages.js", loading_method="defer")
    app.add_js_file("search.js", loading_method="defer")


def link_index(app: Sphinx, doctree: nodes.document) -> None:
    """List the index in the sidebar. `_toc.yml` cannot, since it takes only pages that have a source file."""
    for part in doctree.findall(addnodes.toctree):
        if part.get("caption") == INDEX_PART:
            part["entries"].append(("Index", "genindex"))
