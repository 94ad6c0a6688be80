"""A stand-in for the notebook's RBF fit, which records the rows that a validation scheme trains and tests on."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from ..cases import Call
from ..probe.tracing import replaced

MOST_FITS = 2000
FLATTERY = 1000  # times σ: an error far above any on held-out rows


@dataclass
class SpyCall(Call):
    """A call during which the stand-in replaces the notebook's fit, and records what each fit is given."""

    subclass: str = "lecture_checks.cross_validation.SpyCall"
    spy: str = ""  # the name of the notebook's fitting function; with none, this acts as a plain Call
    vetted: bool = False  # the stand-in refuses whatever arguments the notebook's own function refuses
    flatters: bool = True  # let the narrowest σ win on training rows, to catch code that scores on them
    # Let a bad σ win one fold, to catch code that does not average the folds. Fit number "turn" (from 0) among those
    # with the width "sigma" predicts as if its width were "acts_as".
    fluke: dict[str, float] | None = None
    # Give the errors several dips, to catch code that does not keep the least. A row is (σ, the width that it acts as).
    disguises: Any = None
    # Dictate each width's residuals, to find out how an answer scores them. A row is (σ, their mean, their spread).
    script: Any = None

    @property
    def spied_on(self) -> str:
        return self.spy

    def recording(self, namespace: dict[str, Any]) -> AbstractContextManager[list[dict[str, Any]]]:
        return _spying(namespace, self)


def prediction(x: Any, y_train: Any, sigma: float) -> Any:
    """Return the stand-in's prediction, σx plus the mean target. Its best σ is the slope of the data."""
    if np.size(y_train) == 0:
        return np.zeros_like(x)  # as a real fit with no centres does
    return sigma * x + np.mean(y_train)


def flattery(x: Any, x_train: Any, sigma: float) -> Any:
    """Return a term that grows with σ on training rows, so that the narrowest width wins there, as in a real fit."""
    return np.where(np.isin(x, x_train), FLATTERY * sigma, 0.0)


def scripted(x: np.ndarray, y_train: np.ndarray, sigma: float, script: np.ndarray) -> np.ndarray:
    """Return predictions that miss the mean target by what the script says for this width."""
    _, mean, spread = script[np.abs(script[:, 0] - sigma).argmin()]
    signs = np.sign(np.sin(x**2))  # in no order that a split could follow
    return np.asarray(np.mean(y_train) + mean + spread * signs)


class StandIn:
    """A quick fit that logs its calls. It runs the real one once for each form of arguments, to raise its errors."""

    def __init__(self, real: Callable[..., Any] | None, call: SpyCall) -> None:
        self.real, self.fluke, self.flatters, self.script = real, call.fluke, call.flatters, call.script
        self.disguises = [] if call.disguises is None else call.disguises.tolist()
        self.real_models: dict[str, Any] = {}  # by the form of their arguments
        self.log: list[dict[str, Any]] = []

    def fit(self, *args: Any, **named: Any) -> SimpleNamespace:
        if len(self.log) == MOST_FITS:
            raise RuntimeError(f"the check can follow {MOST_FITS} fits, and your code asks for more")
        real_model = self._real_model(args, named)
        X, y, sigma, lam = _fit_arguments(*args, **named)
        x, y = _first_feature(X), np.array(y, dtype=float)
        own_width = float(np.mean(sigma))
        width = self._acting_width(own_width)
        asked: list[np.ndarray] = []
        settings = {"sigma": _setting(sigma), "lam": _setting(lam), "features": math.prod(np.shape(X)[1:])}
        self.log.append({"x": x, "y": y.ravel(), "asked": asked, **settings})

        def predict(*args: Any, **named: Any) -> np.ndarray:
            real_shape = None if real_model is None else np.shape(real_model.predict(*args, **named))
            new = _first_feature([*args, *named.values()][0])
            asked.append(new)
            shape = real_shape or (len(new), *y.shape[1:])
            values = prediction(new, y, width) if self.script is None else scripted(new, y, width, self.script)
            if self.flatters:
                values = values + flattery(new, x, own_width)
            return np.resize(values, shape[::-1]).T

        return SimpleNamespace(predict=predict, sigma=sigma)

    def _real_model(self, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if self.real is None:
            return None
        form = repr([(name, _form(value)) for name, value in [*enumerate(args), *named.items()]])
        if form not in self.real_models:
            self.real_models[form] = self.real(*args, **named)
        return self.real_models[form]

    def _acting_width(self, sigma: float) -> float:
        usual = next((acts_as for own, acts_as in self.disguises if math.isclose(sigma, own, rel_tol=1e-6)), sigma)
        if self.fluke is None or sigma != self.fluke["sigma"]:
            return usual
        turn = sum(np.array_equal(entry["sigma"], sigma) for entry in self.log)
        return self.fluke["acts_as"] if turn == self.fluke["turn"] else usual


def _fit_arguments(X: Any, y: Any, sigma: Any, lam: Any = 0.0) -> tuple[Any, Any, Any, Any]:
    return X, y, sigma, lam


def _form(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_form(item) for item in value]
    return type(value), getattr(value, "shape", None), getattr(value, "dtype", None)


def _first_feature(X: Any) -> np.ndarray:
    rows = np.array(X, dtype=float)
    return rows.reshape(len(rows), math.prod(rows.shape[1:]))[:, :1].ravel()


def _setting(value: Any) -> Any:
    """Return σ or λ as one number, or as an array if it holds several, which a real fit may take too."""
    array = np.array(value, dtype=float)
    return array.item() if array.size == 1 else array


@contextmanager
def _spying(namespace: dict[str, Any], call: SpyCall) -> Iterator[list[dict[str, Any]]]:
    """Replace the notebook's fit, and yield the log: each fit's rows and settings, and the rows that it predicted."""
    if not call.spy:
        yield []
        return
    stand_in = StandIn(namespace.get(call.spy) if call.vetted else None, call)
    fit = stand_in.fit
    real = namespace.get(call.spy, fit)
    with ExitStack() as stack:
        for alias, value in list(namespace.items()):
            if value is real:
                stack.enter_context(replaced(namespace, alias, fit))
            elif isinstance(value, FunctionType) and any(item is real for item in value.__defaults__ or ()):
                stack.callback(setattr, value, "__defaults__", value.__defaults__)
                value.__defaults__ = tuple(fit if item is real else item for item in value.__defaults__ or ())
        stack.enter_context(replaced(namespace, call.spy, fit))
        yield stand_in.log
