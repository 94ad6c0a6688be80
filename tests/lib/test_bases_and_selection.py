import math

import numpy as np
import pytest
from matplotlib.figure import Figure

import lecture_lib as ll
from lecture_lib import data, plots, reference


def test_each_basis_is_its_formula():
    assert ll.with_bias([3, 4]).tolist() == [[1, 3], [1, 4]]
    assert ll.polynomial_basis([2000], 7)[0] == pytest.approx([2000**j for j in range(8)])
    assert ll.gaussian_basis([[3, 4]], [[0, 0], [3, 0]], [5, 2])[0] == pytest.approx([math.exp(-0.5), math.exp(-2)])
    assert ll.sigmoid_basis([3], [1, 3, 1e6, -1e6], 2)[0] == pytest.approx([1 / (1 + math.exp(-1)), 0.5, 0, 1])
    assert ll.periodic_basis([2], [1, 5])[0] == pytest.approx([math.sin(2), math.cos(2), math.sin(10), math.cos(10)])
    assert ll.soft_threshold([[-3, 0.5], [1, 4]], 1).tolist() == [[-2, 0], [0, 3]]


def test_new_rows_are_standardised_with_the_training_statistics():
    assert ll.standardizer([[0, 0.1], [4, 0.1], [0, 0.1], [4, 0.1]])([[8, 1.1]])[0] == pytest.approx([3, 1])


def test_splits_partition_the_rows_and_repeat_with_a_seed_or_a_generator():
    folds = ll.k_folds(23, 5, seed=1)
    assert sorted(np.concatenate(folds)) == list(range(23)) and {len(fold) for fold in folds} == {4, 5}
    assert np.array_equal(folds[0], ll.k_folds(23, 5, np.random.default_rng(1))[0])
    train, held_out = ll.shuffled_split(20, 0.25, seed=1)
    assert len(held_out) == 5 and sorted([*train, *held_out]) == list(range(20)) and sorted(train) != list(train)


def test_cross_validating_the_mean_gives_its_known_error():
    t = np.random.default_rng(0).normal(size=12)
    error = ll.cross_validate(lambda x, t: reference.leastSquaresBasis(x, t, 0), np.arange(12), t, k=12)
    assert error == pytest.approx(t.var() * (12 / 11) ** 2)


@pytest.mark.parametrize("shape", [(40, 3), (8, 8), (6, 20)])
def test_the_leave_one_out_shortcut_equals_refitting(shape):
    rng = np.random.default_rng(0)
    Phi, t, lams = rng.normal(size=shape), rng.normal(size=shape[0]), [1e-9, 0.1, 50]
    refit = lambda lam: ll.cross_validate(lambda X, t: ll.fit(np.asarray, ll.ridge, X, t, lam), Phi, t, k=len(t))
    assert ll.ridge_leave_one_out(Phi, t, lams) == pytest.approx([refit(lam) for lam in lams], rel=1e-7)


@pytest.mark.parametrize("lam", [1e-12, 1e-3])
def test_the_rbf_shortcut_equals_refitting(lam):
    X, y, _, _ = data.bases_data(seed=1)
    widths = [2**-15, 0.1, 1, 4, 2**15]
    refit = lambda width: ll.cross_validate(lambda X, y: reference.leastSquaresRBF(X, y, width, lam), X, y, seed=0)
    assert ll.rbf_cross_validate(X, y, widths, lam, seed=0) == pytest.approx([refit(s) for s in widths], rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_each_generator_teaches_its_lesson(seed):
    def error(fit, split, *settings):
        return np.mean((fit(split.X, split.y, *settings).predict(split.Xtest) - split.ytest) ** 2)

    bases, outliers, primes = data.bases_data(seed=seed), data.outlier_data(seed=seed), data.prime_data(seed=seed)
    assert error(reference.leastSquaresPeriodic, bases) < 70 < 200 < error(reference.leastSquaresBasis, bases, 3)
    assert error(reference.robustRegression, outliers) < 1.5 < 4 < error(reference.leastSquaresBias, outliers)
    assert error(reference.leastSquaresReg, primes, 1) < error(reference.leastSquaresBias, primes)


def test_plots_draw_what_they_are_given():
    fit, errors, path = Figure().subplots(3)
    assert plots.plot_fit([0, 1], [5, 6], {"double": lambda x: 2 * x}, fit).lines[1].get_ydata()[-1] == 2
    assert list(plots.plot_errors([1, 2], {"test": [9, 4]}, "degree", errors).lines[0].get_ydata()) == [9, 4]
    assert list(plots.plot_path(*ll.lasso_path(np.eye(2), [3, 1]), ax=path).lines[0].get_ydata()) == [0, 2, 3]


@pytest.mark.parametrize(("shift", "width"), [(0, 3), (0, 0.5), (1e6, 3)])
def test_gaussians_of_many_features_keep_their_digits(shift, width):
    X = np.random.default_rng(0).normal(size=(3000, 12)) + shift
    expected = np.exp(-((X[:, None] - X[:5]) ** 2).sum(axis=2) / (2 * width**2))
    assert ll.gaussian_basis(X, X[:5], width) == pytest.approx(expected, rel=1e-13, abs=0)
