import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import lecture_lib as ll

from .problems import dummies, duplicates, one_row, polynomial, ties, wide, zero_columns

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Longley", "Filip", *(f"Wampler{k}" for k in range(1, 6))]


def nist_digits(folder, name):
    lines = (folder / f"nist/{name}.dat").read_text().splitlines()
    certified = np.array([float(line.split()[1]) for line in lines[30:60] if re.match(r"\s*B\d+\s", line)])
    table = np.loadtxt(lines[60:])
    t, X = table[:, 0], table[:, 1:]
    Phi = X if "NoInt" in name else ll.with_bias(X) if X.shape[1] > 1 else ll.polynomial_basis(X, len(certified) - 1)
    return -np.log10(np.abs(ll.least_squares(Phi, t) / certified - 1).max() + 1e-16)


@pytest.mark.parametrize("name", NIST)
def test_certified_digits_on_nists_sets(shared_data, name):
    assert nist_digits(shared_data, name) >= (7 if name == "Filip" else 13)


@pytest.mark.parametrize("copies", [1, 250])
def test_a_huge_residual_costs_no_digits(copies):
    """Sixth differences vanish on a quintic, so these residuals are orthogonal to its basis and w is exactly 1."""
    Phi = np.vander(np.tile(np.arange(21.0), copies), 6)
    assert ll.least_squares(
        Phi, Phi.sum(axis=1) + 1e7 * np.tile([1, -6, 15, -20, 15, -6, 1], 3 * copies)
    ) == pytest.approx(1, rel=1e-13)


@pytest.mark.parametrize("kind", [duplicates, dummies, one_row, ties, wide, zero_columns])
@pytest.mark.parametrize("seed", range(5))
def test_the_shortest_minimiser_is_returned(kind, seed):
    Phi, t = kind(np.random.default_rng(seed))
    assert ll.least_squares(Phi, t) == pytest.approx(np.linalg.pinv(Phi, rcond=1e-11) @ t, abs=1e-10)


def test_twin_columns_share_their_weight_beside_a_column_in_tiny_units():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    w = ll.least_squares(np.column_stack([1e8 * a, 1e-8 * b, 1e8 * a]), 2 * a + 3 * b)
    assert w == pytest.approx([1e-8, 3e8, 1e-8], rel=1e-9, abs=0)


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_columns_whose_squares_leave_the_range_of_doubles(unit):
    assert ll.least_squares(np.array([[1, 0], [1, 1], [1, 2]]) * unit, [1, 3, 5]) * unit == pytest.approx([1, 2])


@settings(derandomize=True, deadline=None)
@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(-3, 3)))
def test_the_pseudo_inverse_meets_the_penrose_conditions(A):
    G = ll.pseudo_inverse(A)
    for left, right in [(A @ G @ A, A), (G @ A @ G, G), (A @ G, (A @ G).T), (G @ A, (G @ A).T)]:
        np.testing.assert_allclose(left, right, atol=1e-9)


def test_the_pseudo_inverse_keeps_every_direction_of_a_polynomial_basis():
    Phi, t = polynomial(np.random.default_rng(1))
    assert Phi @ (ll.pseudo_inverse(Phi) @ t) == pytest.approx(Phi @ ll.least_squares(Phi, t), abs=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_wide_ridge_has_the_weights_of_the_same_problem_made_tall_by_rows_of_zeros(seed):
    rng = np.random.default_rng(seed)
    N, M = rng.integers(2, 20), rng.integers(25, 60)
    Phi, t = rng.normal(size=(N, M)) * 10.0 ** rng.integers(-2, 3), rng.normal(size=N)
    Phi[:, 1] = Phi[:, rng.integers(2)]  # free columns may repeat,
    Phi[0] = Phi[rng.integers(2)]  # and so may rows
    lam = 10 ** rng.uniform(-2, 3) * rng.uniform(1, 1 + 9 * (seed % 2), M) * (np.arange(M) >= seed % 3)
    tall = ll.ridge(np.vstack([Phi, np.zeros((M, M))]), np.r_[t, np.zeros(M)], lam)
    assert ll.ridge(Phi, t, lam) == pytest.approx(tall, abs=1e-8 * np.abs(tall).max())
