"""Rubrics, groups of alike answers, and the division of the work."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_checks.notebook.cells import Cell
from lecture_course.assignment.rubric import split_rubric
from lecture_course.grading.display.notes import OTHER_OUTPUTS
from lecture_course.grading.display.outputs import error, stream
from lecture_course.marks.answer_groups import appearance_of, group_alike, is_like_model
from lecture_course.marks.answer_tiles import tiles_of
from lecture_course.marks.marker_shares import divide, workload
from lecture_course.store.gradebook.rubrics import RubricItem, RubricTotal, with_masters_items


@pytest.mark.parametrize(
    ("cell", "model"),
    [
        (Cell("Yes.\n\n**Rubric.**\n- 0.5: Says *why*,\n  at length\n- -0.25: No units", False), "Yes."),
        (Cell("Yes.\n### Rubric\n* (0,5 points) Says *why*, at length\n* −0.25 No units", False), "Yes."),
        (
            Cell("# Rubric.\n# - .5: Says *why*,\n#   at length\n# - -0.25 pt: No units\ny = (x\n  - 1 + z)"),
            "y = (x\n  - 1 + z)",
        ),
    ],
)
def test_a_rubric_is_a_list_under_its_heading(cell, model):
    rest, items = split_rubric(cell)
    assert [(item.text, item.points) for item in items] == [("Says *why*, at length", 0.5), ("No units", -0.25)]
    assert rest.source == model


@pytest.mark.parametrize("text", ["- 2 is the answer", "Yes.\n\n**Rubric.** 1 point for each."])
def test_a_prose_rubric_stays_with_the_model_answer(text):
    assert split_rubric(Cell(text, False)) == (Cell(text, False), [])


@pytest.mark.parametrize(
    ("rubric", "ticked", "score"),
    [
        ([(1, 1), (-0.25, -0.25)], [0, 1], 0.75),
        ([(-0.25, -0.25), (1, 1)], [0], 0),
        ([(2, 2), (1, 1)], [0, 1], 2),
        ([(-0.25, -0.25), (-3, -3)], [0], 1.75),
        ([(-0.25, -0.25), (-3, -3)], [1], 0),
        ([(0, 0), (-0.5, -0.5)], [0], 2),
        ([(-0.5, -0.5), (0.25, None)], [0], 1.5),  # a bonus that a marker has added
        ([(-0.25, None), (0.5, None)], [0], 1.75),  # two markers' own, each as its marker saw it
        ([(-0.25, None), (0.5, None)], [1], 0.5),
        ([(0, None)], [0], 0),
    ],
)
def test_a_rubric_of_deductions_counts_down_and_no_score_is_impossible(rubric, ticked, score):
    items = [RubricItem("", "", points, in_master) for points, in_master in rubric]
    assert RubricTotal.of([items[at] for at in ticked], items).score(2) == score


def test_a_masters_edit_keeps_what_markers_have_ticked_added_and_changed():
    stored = [
        RubricItem("a", "States the bassis", 0.25, 0.5),
        RubricItem("b", "two", 0.5, 0.5),
        RubricItem("c", "mine", 1),
    ]
    reworded = with_masters_items(stored, [RubricItem("x", "States the basis", 0.5, 0.5), RubricItem("y", "two", 1, 1)])
    assert [(item.id, item.text, item.points) for item in reworded] == [
        ("a", "States the basis", 0.25),
        ("b", "two", 1),
        ("c", "mine", 1),
    ]


@pytest.mark.parametrize(
    ("masters", "ids"),
    [
        ([], ""),
        ([("Gives evidence", 1), ("Uses the test rows", -0.5)], "by"),
        ([("Gives evidence from the training rows", 0.5), ("Names the basis", 0.5)], "xy"),
        ([("States the bias", -0.5), ("Gives evidence", 0.5)], "xb"),
    ],
)
def test_a_new_item_never_takes_the_ticks_of_an_old_one(masters, ids):
    stored = [RubricItem("a", "States the basis", 0.5, 0.5), RubricItem("b", "Gives evidence", 0.5, 0.5)]
    new = [RubricItem(id, text, points, points) for id, (text, points) in zip("xy", masters)]
    assert "".join(item.id for item in with_masters_items(stored, new)) == ids


def report(code, printed, plotted="curve"):
    figure = {"output_type": "display_data", "data": {"image/png": code}, "metadata": {"plotted": plotted}}
    return appearance_of([Cell(code, outputs=[{"output_type": "stream", "name": "stdout", "text": printed}, figure])])


def test_reports_are_alike_by_their_numbers_and_data_and_texts_by_their_words():
    looks = {
        "exact": report("a", "train 3551.3529, test 3393.8712"),
        "rounded": report("b", "Errors: 3551.4 and 3394"),
        "another": report("a", "train 3551.3529, test 3395.1"),
        "coarse": report("a", "4e3 3e3"),
        "swapped": report("a", "train 3393.8712, test 3551.3529"),
        "other plot": report("a", "train 3551.3529, test 3393.8712", "line"),
        "text": appearance_of([Cell("It  overfits.", False)]),
        "same text": appearance_of([Cell("It overfits.\n", False)]),
        "not so": appearance_of([Cell("It underfits.", False)]),
    }
    assert [group for group in group_alike(looks) if len(group) > 1] == [["exact", "rounded"], ["text", "same text"]]


@pytest.mark.parametrize(
    "swapped", ["test 0.1, train 5.0", "Testing MSE: 0.1\nTraining MSE: 5.0", "test train\n0.1 5.0"]
)
def test_the_same_numbers_under_swapped_labels_are_another_answer(swapped):
    looks = {"bare": report("a", "0.1 5.0"), "right": report("a", "train 0.1, test 5.0"), "not": report("a", swapped)}
    assert sorted(group_alike(looks)) == [["bare", "right"], ["not"]]


@pytest.mark.parametrize("other", ["out of sample 0.1, in sample 5.0", "0.1 5.0", "train 0.1, test 5.1"])
def test_only_the_models_own_words_and_numbers_are_said_to_match_it(other):
    model = report("a", "train 0.1, test 5.0")
    assert is_like_model(report("b", "Train: 0.1\nTest: 5.0"), model) and not is_like_model(report("a", other), model)


@pytest.mark.parametrize(
    "outputs",
    [[stream("1.5"), error("NameError", "NameError: w")], [stream("1.5"), stream(OTHER_OUTPUTS), stream("2")]],
)
def test_a_cell_that_failed_or_showed_something_else_is_known_by_its_code(outputs):
    codes = {"a": "if x:\n  y\n  z", "same": "if x: \n\n  y\n  z", "dedented": "if x:\n  y\nz"}
    looks = {name: appearance_of([Cell(code, outputs=outputs)]) for name, code in codes.items()}
    assert group_alike(looks) == [["a", "same"], ["dedented"]]


def test_a_reports_tiles_hold_the_words_that_its_output_does_not_show():
    code = 'print(f"train {a:.1f}", 12.75)  # a guess\nplot(x, "k--")\n"It overfits"'
    tiles = tiles_of([Cell(code, outputs=[stream("train 0.1 12.75")])], with_code=False)
    assert [tile.cell.source for tile in tiles if tile.kind == "words"] == ["12.75", "# a guess", '"It overfits"']


def test_written_answers_come_in_order_of_likeness():
    texts = [
        "cubic and sine wave",
        "search over widths",
        "a cubic with a sine",
        "grid search of widths",
        "sine plus cubic",
    ]
    order = [group[0] for group in group_alike({text: appearance_of([Cell(text, False)]) for text in texts})]
    assert ["sine" in text for text in order] == [True, True, True, False, False]


def test_whole_questions_are_shared_out_where_that_is_even():
    assert [sorted(share) for share in divide([250, 20, 240, 15], 2)] == [[0, 3], [1, 2]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 300), min_size=1, max_size=8), st.integers(1, 7))
def test_each_answer_goes_to_one_marker_and_nobody_gets_much_more_than_their_share(sizes, markers):
    shares = divide(sizes, markers)
    given_out = sorted((question, k) for share in shares for question, span in share.items() for k in span)
    assert given_out == [(question, k) for question, size in enumerate(sizes) for k in range(size)]
    assert len(shares) == markers and max(map(workload, shares)) <= 1.15 * sum(sizes) / markers + 1
