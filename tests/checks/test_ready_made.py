"""All of scikit-learn is ready-made but for its aids, and all of it can be imported while grading."""

import importlib
import subprocess
import sys

import numpy as np
import pytest

from lecture_checks.cases import Call
from lecture_checks.probe.attempt import attempt
from lecture_checks.questions.kit import question

X = np.random.default_rng(0).normal(size=(12, 2))


def outcome_of(module, expression, **options):
    namespace = dict(vars(importlib.import_module(module)), __name__="notebook")
    exec(f"def f(X):\n    {expression}", namespace)
    return attempt(namespace, "f", vars(Call([X])), question(**options)(list).forbid)


ESTIMATORS = [
    ("sklearn.decomposition", "PCA(1).fit(X)"),
    ("sklearn.cluster", "kmeans_plusplus(X, 2)"),
    ("sklearn.cluster", "DBSCAN().fit(X)"),
    ("sklearn.mixture", "GaussianMixture(2).fit(X)"),
    ("sklearn.naive_bayes", "GaussianNB().fit(X, X[:, 0] > 0)"),
    ("sklearn.linear_model", "LogisticRegression().fit(X, X[:, 0] > 0)"),
    ("scipy.cluster.vq", "kmeans2(X, 2)"),
    ("scipy.cluster.hierarchy", "linkage(X)"),
]


@pytest.mark.parametrize(("module", "expression"), ESTIMATORS)
def test_an_estimator_is_forbidden_until_its_module_is_allowed(module, expression):
    assert outcome_of(module, expression)["delegated"].startswith(module)
    assert outcome_of(module, expression, allow=["sklearn.tree"])["delegated"].startswith(module)
    for allowed in (module, module.partition(".")[0]):
        assert "value" in outcome_of(module, expression, allow=[allowed])


@pytest.mark.parametrize(
    ("module", "expression"),
    [
        ("sklearn.metrics", "r2_score(X, X), pairwise_distances(X), confusion_matrix([0, 1], [0, 1])"),
        ("sklearn.model_selection", "list(KFold(2).split(X)), train_test_split(X)"),
        ("sklearn.preprocessing", "StandardScaler().fit_transform(X), OneHotEncoder().fit_transform(X)"),
        ("sklearn.datasets", "make_blobs()"),
    ],
)
def test_an_aid_is_free_until_it_is_forbidden(module, expression):
    assert "value" in outcome_of(module, expression)
    for forbidden in (module, "sklearn"):
        assert "delegated" in outcome_of(module, expression, forbid=[forbidden])


def test_every_public_module_imports_beside_the_hidden_ones():
    code = """import importlib, pkgutil, sys
from lecture_checks.probe.ready_made import whole_modules
from lecture_course.sandbox.child.hidden_modules import HiddenModuleFinder
sys.meta_path.insert(0, HiddenModuleFinder(whole_modules()))
import sklearn
names = [m.name for m in pkgutil.iter_modules(sklearn.__path__) if m.name[0] != "_" and "test" not in m.name]
for name in [*names, "experimental.enable_iterative_imputer", "experimental.enable_halving_search_cv"]:
    importlib.import_module(f"sklearn.{name}")
from sklearn.cluster import KMeans
print(len(names) > 30, KMeans(2).fit([[0], [1], [5]]).n_iter_ > 0)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "True"]
