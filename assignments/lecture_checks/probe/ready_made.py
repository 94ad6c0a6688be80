"""Lists of library code that would do a whole question for the student, and of the small aids that would not."""

SKLEARN = "sklearn"

# The parts of scikit-learn that every question allows, except where READY_MADE names a module inside one.
AIDS = [
    *(f"sklearn.{name}" for name in ("metrics", "model_selection", "preprocessing", "datasets", "pipeline")),
    # What those are built on:
    *(f"sklearn.{name}" for name in ("base", "utils", "exceptions", "externals", "callback", "_config")),
]

_REGRESSION_PACKAGES = [
    "cvxpy",
    "statsmodels",
    "sklearn.linear_model",
    "sklearn.svm",
    "sklearn.kernel_ridge",
    "sklearn.gaussian_process",
]

# Each is a module, or "module:function". A check watches for calls to all of them.
READY_MADE: list[str] = [
    "lecture_lib",
    "lecture_checks.questions",
    *_REGRESSION_PACKAGES,
    # An honest notebook may import these, by itself or through an aid that needs them, so they cannot be hidden.
    "scipy.stats:linregress",
    "scipy.stats:theilslopes",
    "scipy.stats:siegelslopes",
    "scipy.stats:gaussian_kde",
    *(f"scipy.cluster.vq:{name}" for name in ("kmeans", "kmeans2", "_kpp")),
    "scipy.cluster.hierarchy",
    "scipy.odr",
    SKLEARN,
    "sklearn.preprocessing._polynomial",
    "sklearn.model_selection._validation",
    "sklearn.model_selection._search",
    "sklearn.model_selection._search_successive_halving",
    "sklearn.model_selection._classification_threshold",
]

_LAPACK_DRIVERS = ("gels", "gelsd", "gelss", "gelst", "gelsy", "getsls")

# What gives a pseudo-inverse in one call. Factorisations, such as svd, eigh and qr, are not here.
LEAST_SQUARES_SOLVERS: list[str] = [
    *(f"{package}.linalg:{name}" for package in ("numpy", "scipy") for name in ("pinv", "pinvh", "lstsq")),
    "scipy.sparse.linalg:lsqr",
    "scipy.sparse.linalg:lsmr",
    "scipy.optimize:lsq_linear",
    *(f"compiled:{precision}{driver}" for precision in ("", "s", "d", "c", "z") for driver in _LAPACK_DRIVERS),
]

_CURVES_THROUGH_Y = [
    "make_smoothing_spline",
    "make_interp_spline",
    "interp1d",
    "UnivariateSpline",
    "InterpolatedUnivariateSpline",
    "CubicSpline",
    "PchipInterpolator",
    "Akima1DInterpolator",
    "FloaterHormannInterpolator",
    "RBFInterpolator",
]


def smoothers(rows: int) -> list[str]:
    """Return the ``forbid`` entries for what draws a curve through this many rows, with no basis given.

    Given only a few knots, the same functions build a basis. Given the knots ``t``, they fit one by least squares.
    """
    return [
        f"numpy:interp:fp={rows}",
        "scipy.interpolate:Rbf",
        f"scipy.interpolate:griddata:values={rows}",
        *(f"scipy.interpolate:{name}:y={rows}" for name in _CURVES_THROUGH_Y),
        *(f"scipy.interpolate:{name}:y={rows}:t=0" for name in ("splrep", "make_splrep")),
    ]


def whole_modules() -> list[str]:
    """Return the outside packages that a grader can hide from import, so that switching off the watch gains nothing."""
    return list(_REGRESSION_PACKAGES)
