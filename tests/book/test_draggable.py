"""The figures to drag, each on a bare page. What Chromium draws is read back and compared with the library."""

import io
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from matplotlib.path import Path as Polygon
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import lecture_lib as ll
from lecture_book.draggable import balls, constraint, descent, outlier, polynomial
from lecture_book.draggable.output import _background, as_html, as_png

FIGURES = {module.__name__.split(".")[-1]: module for module in (outlier, polynomial, constraint, balls, descent)}
DARK_THEME = "<style>html[lang] main [class] [class] img { padding: 0.5rem }</style>"  # as the book pads images
CLOSE = {"atol": 2e-3, "rtol": 1e-3}


@cache
def built(name):
    """A scene with fewer stops on its grid, its HTML, and the map from data to fractions of the background."""
    scene = FIGURES[name].SCENE
    if len(scene.stops) > 1:
        scene = replace(scene, stops=scene.stops[::4, ::5])
    figure, ax = _background(scene)
    figure.savefig(io.BytesIO(), format="svg")  # each format lays the axes out a little differently
    return scene, as_html(scene), ax.transData + figure.transFigure.inverted()


class Shown:
    """A figure on a page. Positions are measured against the background, so a misplaced overlay fails too."""

    def __init__(self, page, name, style=""):
        self.page = page
        self.scene, html, self.transform = built(name)
        page.set_content(
            f'<!doctype html><html lang="en"><title>Figure</title>{DARK_THEME}<main style="{style}"></main>'
        )
        page.locator("main").evaluate("(main, html) => main.innerHTML = html", html)  # as a live cell does
        self.handle = page.locator(".drag-handle")
        page.wait_for_selector(".drag-handle[aria-valuetext]")

    def picture(self):
        image = self.page.locator("img")
        expect(image).to_have_css("padding", "0px")
        return image.bounding_box()

    def on_screen(self, point):
        box, (x, y) = self.picture(), self.transform.transform(point)
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    def in_data(self, pixels):
        box, (x, y) = self.picture(), np.transpose(pixels)
        fractions = np.column_stack([(x - box["x"]) / box["width"], 1 - (y - box["y"]) / box["height"]])
        return self.transform.inverted().transform(fractions)

    def point(self):
        """The stop that the handle is drawn on."""
        box = self.handle.bounding_box()
        centre = self.in_data([[box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]])[0]
        stop = self.scene.points[self.scene.nearest(centre)]
        assert_allclose(centre, stop, atol=0.01)
        return stop

    def drawn(self, shape, solid=False):
        path = self.page.locator(".drag-axes g").nth(shape).locator("path").nth(int(solid))
        points = np.array(re.findall(r"[ML]([-\d.e]+),([-\d.e]+)", path.get_attribute("d")), float)
        scale, offset = path.evaluate("path => { const m = path.getScreenCTM(); return [[m.a, m.d], [m.e, m.f]] }")
        return self.in_data(points * scale + offset)

    def reading(self):
        return self.page.locator(".drag-reading").inner_text()

    def by_mouse(self, target):
        self.page.mouse.move(*self.on_screen(self.point()))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(target), steps=2)
        assert_allclose(self.point(), target)  # before the button is let go
        self.page.mouse.up()

    def by_touch(self, target, start=None):
        session = self.page.context.new_cdp_session(self.page)
        route = np.linspace(self.on_screen(self.point() if start is None else start), self.on_screen(target), 4)
        for kind, (x, y) in zip(["touchStart", "touchMove", "touchMove", "touchMove"], route):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def check_outlier(shown, point, _):
    Phi, t = ll.with_bias([*outlier.X, point[0]]), [*outlier.T, point[1]]
    for shape, solver in enumerate([ll.least_squares, ll.least_absolute, ll.minimax]):
        x, y = shown.drawn(shape).T
        assert_allclose(y, ll.with_bias(x) @ solver(Phi, t), atol=0.01)
    spread = (Phi[:, 1] - Phi[:, 1].mean()) ** 2
    assert f"leverage is {1 / 9 + spread[-1] / spread.sum():.2f}" in shown.reading()


def check_polynomial(shown, point, lam):
    t = np.where(np.isclose(polynomial.X, point[0]), point[1], polynomial.T)
    for shape, degree in [(1, 3), (3, 9)]:
        w = ll.ridge(ll.polynomial_basis(polynomial.X, degree), t, lam)
        expected = np.column_stack([polynomial.CURVE_X, ll.polynomial_basis(polynomial.CURVE_X, degree) @ w])
        assert_allclose(shown.drawn(shape), expected, **CLOSE)


def check_constraint(shown, w, _):
    error = lambda w: np.sum((constraint.T - constraint.PHI @ w) ** 2) / 2
    grad_f = np.array([error(w + step) - error(w - step) for step in np.eye(2)]) / 2  # exact for a quadratic
    for shape, arrow in [(2, -w), (3, grad_f / 8), (4, (grad_f - (grad_f @ w) * w) / 8)]:
        assert_allclose(shown.drawn(shape, solid=True)[0], w + arrow, **CLOSE)


def check_balls(shown, point, _):
    for shape, solver in [(0, ll.lasso_budget), (2, ll.ridge_budget)]:
        w, _ = solver(balls.PHI, balls.PHI @ point, 1)
        assert_allclose(shown.drawn(shape + 1, solid=True)[0], w, **CLOSE)
        radii = np.linalg.norm((shown.drawn(shape) - point) @ balls.PHI.T, axis=1)
        assert_allclose(radii, np.linalg.norm(balls.PHI @ (w - point)), atol=0.005)


def check_descent(shown, point, alpha):
    path = [point]
    for _ in range(20):
        path.append(path[-1] - alpha * descent.PHI.T @ (descent.PHI @ path[-1] - descent.T))
    assert_allclose(shown.drawn(0), path, **CLOSE)
    assert f"is {np.linalg.norm(path[-1] - ll.least_squares(descent.PHI, descent.T)):.2f} from" in shown.reading()


CHECKS = dict(zip(FIGURES, [check_outlier, check_polynomial, check_constraint, check_balls, check_descent]))


@pytest.mark.parametrize("name", FIGURES)
def test_mouse_touch_and_keys_move_a_figure_to_what_the_library_computes(page, name):
    page.set_viewport_size({"width": 390, "height": 800})
    shown, check = Shown(page, name), CHECKS[name]
    points, setting = shown.scene.points, shown.scene.setting
    first, second = points[len(points) // 5], points[-3]

    shown.by_mouse(first)
    check(shown, first, setting.start)
    shown.by_touch(second)
    expect(shown.handle).to_have_attribute("aria-valuenow", str(len(points) - 3))
    check(shown, second, setting.start)
    shown.handle.press("ArrowLeft")
    assert_allclose(shown.point(), points[-4])
    check(shown, points[-4], setting.start)
    if setting.label:
        page.locator("input").press("End")
        check(shown, points[-4], setting.values[-1])

    page.get_by_role("button", name="Reset").press("Enter")
    check(shown, points[shown.scene.nearest(shown.scene.start)], setting.start)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.faults == []


def test_in_a_scaled_slide_a_figure_follows_the_mouse_and_keeps_its_arrow_keys(page):
    shown = Shown(page, "descent", style="transform: scale(0.6); font-size: 42px")
    page.evaluate("() => { window.heard = []; document.onkeydown = event => heard.push(event.key) }")
    stops = shown.scene.stops
    shown.by_mouse(stops[1, -1])
    for key in ["ArrowUp", "ArrowRight", "Escape"]:
        page.keyboard.press(key)
    assert_allclose(shown.point(), stops[2, -1])  # it stops at the edge
    page.locator("input").press("ArrowRight")
    assert page.evaluate("heard") == ["Escape"]


def test_a_swipe_away_from_the_handle_leaves_it_alone(page):
    shown = Shown(page, "outlier")
    before = shown.point()
    shown.by_touch([8, 8], start=[8, 0])
    assert_allclose(shown.point(), before)


def test_the_part_along_the_circle_vanishes_only_at_the_minimum_and_the_maximum():
    points = constraint.SCENE.points
    errors = np.linalg.norm(constraint.T - points @ constraint.PHI.T, axis=1)
    readings = [constraint.frame(w, 0).reading for w in points]
    assert [k for k, reading in enumerate(readings) if "length 0.00" in reading] == [errors.argmin(), errors.argmax()]
    assert "The minimum: ∇f = λ∇g, with λ = 3.00" in readings[errors.argmin()]
    assert "The maximum" in readings[errors.argmax()]


def test_outside_the_diamond_a_weight_is_zero_exactly_in_the_shaded_regions():
    regions = [Polygon(balls.zero_region(corner)) for corner in balls.CORNERS]
    for point in np.random.default_rng(0).uniform([-3.7, -2.6], [3.7, 2.6], (300, 2)):
        w, _ = ll.lasso_budget(balls.PHI, balls.PHI @ point, 1)
        assert any(region.contains_point(point) for region in regions) == (0 in w)


@pytest.mark.parametrize(
    ("alpha", "words"),
    [(0.1, "without crossing"), (0.12, "and converges"), (0.2, "never settles"), (0.21, "runs away")],
)
def test_descent_says_how_its_path_behaves(alpha, words):
    assert words in descent.frame(np.array([1.0, 1.0]), alpha).reading


@pytest.mark.long
@pytest.mark.parametrize("name", FIGURES)
def test_a_whole_figure_is_light_and_has_a_still(name):
    assert len(as_html(FIGURES[name].SCENE).encode()) < 100_000
    assert as_png(FIGURES[name].SCENE).startswith(b"\x89PNG")


@pytest.mark.long
@pytest.mark.parametrize("name", FIGURES)
def test_axe_finds_nothing_serious_in_a_figure(page, axe, name):
    Shown(page, name)
    page.evaluate(axe)
    violations = page.evaluate("axe.run().then(results => results.violations)")
    assert [found["id"] for found in violations if found["impact"] in ("serious", "critical")] == []
