"""The practice at the end of each chapter."""

import re

import numpy as np
import pytest
from docutils import nodes
from playwright.sync_api import expect
from scipy import optimize, stats

from lecture_book.drills import HERE, SCRIPTS, drills_of
from lecture_book.drills.chapters import lasso, least_squares
from lecture_book.drills.chapters import map as map_chapter
from lecture_book.drills.questions import TOLERANCE, Choice, Derivation, Figure, Steps, Sum, drill, parts_of
from lecture_book.drills.section import DRILL_CHARACTERS, FEWEST_SHOWN, form, practice_section

from ..long import one_then_all
from .test_book import CHAPTERS, LIGHT, visit


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_variant_is_new_and_its_wrong_answers_differ_from_the_right_one(chapter):
    assert len(drills_of(chapter)) >= 5
    for variants in drills_of(chapter):
        assert len({question.wording for question in variants}) == len(variants)
        for question in (part for variant in variants for part in parts_of(variant)):
            if isinstance(question, Derivation):
                assert len(question.rubric) >= 2
                continue
            assert len(question.mistakes) >= 2
            if isinstance(question, Choice):
                assert question.answer not in question.mistakes
                continue
            for wrong in question.mistakes.values():
                assert np.size(wrong) == np.size(question.answer)
                assert np.abs(np.ravel(wrong) - np.ravel(question.answer)).max() > 2 * TOLERANCE


def test_a_mistake_that_always_gives_the_right_answer_fails_the_build():
    def double(a):
        return Sum(f"Double {a}.", 2 * a, "", {"You added.": a + a})

    with pytest.raises(ValueError, match="double"):
        drill(a=range(20))(double)[0]


@pytest.mark.parametrize("variants", [lasso.one_weight, lasso.coordinate])
def test_a_lasso_weight_is_sometimes_zero(variants):
    zeros = [question.answer[0] == 0 for question in variants]
    assert any(zeros[:6]) and sum(zeros) <= len(zeros) / 2


def stated(variants, pattern):
    """Yield each answer, followed by the numbers that the reader sees in its prompt."""
    for question in variants:
        yield np.ravel(question.answer), *map(float, re.search(pattern, question.prompt).groups())


def squared_error(w, a, b):
    return ((a - w[0]) ** 2 + (b - 2 * w[1]) ** 2) / 2


def test_a_descent_step_follows_the_numerical_gradient():
    for answer, a, b, alpha in stated(least_squares.descent_step, r"t = \((\d+), (\d+)\).*alpha = ([\d.]+)"):
        slope = optimize.approx_fprime([1, 1], squared_error, 1e-7, a, b)
        assert answer == pytest.approx(1 - alpha * slope, abs=1e-5)


def test_descent_converges_just_below_the_step_limit_and_diverges_just_above():
    for limit, *singular in stated(least_squares.step_limit, r"values \$(\d+)\$ and \$([\d.]+)"):
        hessian = np.diag(singular) ** 2
        below, above = (np.linalg.matrix_power(np.eye(2) - k * limit * hessian, 2000) for k in (0.99, 1.01))
        assert np.abs(below).max() < 1e-6 and np.abs(above).max() > 1e6


def test_a_proximal_step_minimises_the_penalty_plus_the_simplified_error():
    grid = np.linspace(-5, 5, 1001)[:, None]
    for answer, a, b, gamma in stated(lasso.proximal_step, r"t = \((\d+), (-?\d+)\).*gamma = (\d+)"):
        slope = optimize.approx_fprime([1, 1], squared_error, 1e-7, a, b)
        model = slope * (grid - 1) + 2 * (grid - 1) ** 2 + gamma * np.abs(grid)
        assert answer == pytest.approx(grid[model.argmin(axis=0), 0])


def test_the_predictive_variance_is_that_of_a_new_target_given_the_others():
    for answer, noise, lam, x in stated(map_chapter.predictive_variance, r"variance \$(\d+).*= (\d+).*x = (\d+)"):
        joint = noise / lam * np.outer([1, 2, x], [1, 2, x]) + noise * np.eye(3)
        assert answer == pytest.approx(1 / np.linalg.inv(joint)[2, 2])


def test_the_student_pull_is_the_slope_of_the_negative_log_density():
    for answer, nu, *r in stated(map_chapter.student_pull, r"nu = (\d+).*residual \$(\d+).*residual \$(\d+)"):
        before, after = stats.t.logpdf(np.add.outer([-1e-5, 1e-5], r), nu)
        assert answer == pytest.approx((before - after) / 2e-5)
        assert answer[1] < answer[0]  # as the working says


def test_print_has_one_of_each_and_its_answer():
    asked, _, answered = practice_section(drills_of("lasso"))[-1]
    assert len(asked) == len(answered) == len(drills_of("lasso"))
    assert "(-9, 1)" in asked[0].astext() and answered[0].astext().endswith("-5, 0.")


def in_steps(a):
    return Steps(
        f"The line has slope ${a}$.",
        [
            Sum("Double it.", 2 * a, "Add it to itself.", {"That is half.": a / 2}),
            Choice("Where is the slip in `w`?", "Line 2", "", {"Line 1": "It is fine."}, code="w = 1\nw = w <b> 2"),
            Derivation("Show that it rises.", "The slope is positive.", ["Finds the slope.", "Reads its sign."]),
        ],
        figure=Figure(lambda axes: axes.plot([0, a]), f"A line from 0 to {a}."),
    )


IN_STEPS = [in_steps(a) for a in range(4, 7)]


def test_print_has_each_step_with_its_figure_code_and_rubric():
    asked, _, answered = practice_section([IN_STEPS])[-1]
    assert [image["alt"] for image in asked.findall(nodes.image)] == ["A line from 0 to 4."]
    assert [block["linenos"] for block in asked.findall(nodes.literal_block)] == [True]
    assert "Reads its sign." in answered.astext() and "Reads its sign." not in asked.astext()


def test_long_variants_are_fewer():
    def shown(length):
        return form(1, [Sum("x" * length, a, "", {}) for a in range(20)]).count("drill-question")

    assert shown(10) == 20 and shown(DRILL_CHARACTERS) == FEWEST_SHOWN


def test_each_step_is_marked_alone_and_fresh_numbers_clear_them_all(page):
    page.set_content(form(1, IN_STEPS))
    for script in SCRIPTS:
        page.add_script_tag(path=HERE / "static" / script)
    verdicts = page.locator("[role=status]")
    page.get_by_role("textbox").fill("8")
    page.keyboard.press("Enter")
    page.get_by_label("Line 1").check()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Finds the slope.")).to_be_hidden()
    page.locator("summary").last.click()
    page.get_by_label("Finds the slope.").check()
    expect(verdicts).to_have_text(["✓ Right.", "✗ Not yet. It is fine.", "You have 1 of 2."])
    expect(page.locator("pre")).to_contain_text("w <b> 2")
    for slope in (5, 6, 4):
        page.get_by_role("button", name="Fresh numbers").click()
        expect(page.get_by_alt_text(f"A line from 0 to {slope}.")).to_be_visible()
        expect(verdicts).to_have_text(["", "", ""])
    expect(page.locator(":checked, details[open]")).to_have_count(0)


def test_a_right_a_wrong_and_a_fresh_answer_by_keyboard(page, site):
    visit(page, site, "lasso")
    form = page.locator("#practice .drill").first  # soft-threshold (-9, 1) at 4
    box, verdict = form.get_by_role("textbox"), form.get_by_role("status")
    for typed, reply in [
        ("-9, 0", "hard thresholding"),
        ("7, 7", "open the working"),
        ("", "answer first"),
        ("-5", "2 numbers"),
        ("<b>1/0", "numbers only"),
        ("(−10 / 2, 0.00)", "Right"),
    ]:
        box.fill(typed)
        box.press("Enter")
        expect(verdict).to_contain_text(reply)

    form.get_by_role("button", name="Fresh numbers").press("Enter")
    expect(verdict).to_be_empty()
    expect(box).to_be_focused()
    expect(form.locator("legend mjx-container")).to_have_count(2)
    fresh = ", ".join(map(str, drills_of("lasso")[0][1].answer))
    for typed, reply in [("-5, 0", "Not yet"), (fresh, "Right")]:
        box.fill(typed)
        box.press("Enter")
        expect(verdict).to_contain_text(reply)
    expect(form.locator("details p")).to_be_hidden()
    form.locator("summary").press("Enter")
    expect(form.locator("details mjx-container").last).to_be_visible()
    assert page.faults == []


def test_a_concept_question_has_one_right_option_and_a_reason_for_each_other(page, site):
    visit(page, site, "kkt")
    number = [isinstance(variants[0], Choice) for variants in drills_of("kkt")].index(True)
    form = page.locator("#practice .drill").nth(number)
    options = len(drills_of("kkt")[number][0].options())
    form.get_by_role("radio").first.focus()
    replies = []
    for _ in range(options):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        replies.append(form.get_by_role("status").inner_text())
    assert len(set(replies)) == options and replies.count("✓ Right.") == 1


@pytest.mark.parametrize("chapter", one_then_all(LIGHT, CHAPTERS))
def test_fresh_numbers_are_typeset_and_fit_a_phone(page, site, chapter):
    page.set_viewport_size({"width": 375, "height": 800})
    visit(page, site, chapter)
    assert page.locator("#practice .drill").count() == len(drills_of(chapter))
    page.eval_on_selector_all(".drill-fresh", "buttons => buttons.forEach(button => button.click())")
    page.eval_on_selector_all(".drill details", "folds => folds.forEach(fold => fold.open = true)")
    expect(page.locator(".drill span.math:not(:has(mjx-container))")).to_have_count(0)
    expect(page.locator(".drill mjx-merror")).to_have_count(0)
    assert page.evaluate("cutOff()") == []
