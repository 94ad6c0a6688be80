"""Add the field's other names for each subject to the site's search, and link the index in the sidebar."""

import re
from pathlib import PurePosixPath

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
    "ridge": "regularisation, regulariser, Tikhonov, L2 penalty, Lp, bridge regression, multicollinearity",
    "kkt": "Karush-Kuhn-Tucker, Lagrangian, constrained optimisation",
    "lasso": "L1 regularisation, regulariser, sparsity, basis pursuit, feature selection, variable selection, LARS",
    "robust": "LAD, least absolute deviations, MAE, L1 loss, median regression, Chebyshev, L-infinity, LP",
    "map": "MLE, maximum likelihood, maximum a posteriori, Bayesian, Laplacian, double exponential",
    "case_study": "CO2, Keeling curve, time series, forecasting",
}
BRITISH_ENDING = re.compile(r"(?<=\w{3}[iy])s(?=(?:e|ed|es|er|ers|ing|ation|ations)$)")
INDEX_PART = "Reference"


def add_search_words(app: Sphinx, doctree: nodes.document) -> None:
    """Give a page its other names, and the American spellings of its words, as keywords, which Sphinx searches."""
    names = re.findall(r"\w+", OTHER_NAMES.get(PurePosixPath(app.env.docname).name, ""))
    words = names + re.findall(r"\w+", doctree.astext().lower())
    american = [BRITISH_ENDING.sub("z", word) for word in words if BRITISH_ENDING.search(word)]
    keywords = sorted({*names, *american})
    if keywords:
        doctree.append(nodes.meta(name="keywords", content=", ".join(keywords)))


def link_index(app: Sphinx, doctree: nodes.document) -> None:
    """List the index in the sidebar. `_toc.yml` cannot, since it takes only pages that have a source file."""
    for part in doctree.findall(addnodes.toctree):
        if part.get("caption") == INDEX_PART:
            part["entries"].append(("Index", "genindex"))
