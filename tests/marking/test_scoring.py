"""The page's script scores a rubric as the gradebook does."""

import random
from dataclasses import asdict

from lecture_course.pages.marking.page import SCRIPTS
from lecture_course.store.gradebook import RubricItem, RubricTotal

WORTHS = [-3, -1, -0.7, -1 / 3, -0.1, 0, 0, 0.1, 0.2, 1 / 3, 1, 2.5]


def load_script(page):
    page.set_content('<script id="data" type="application/json">{"questions": []}</script>')
    page.add_script_tag(path=SCRIPTS[0])


def random_item(rng, id):
    points = rng.choice(WORTHS)
    return RubricItem(id, id, points, rng.choice([points, None]), is_waived=points == 0 and rng.random() < 0.5)


def test_python_and_the_page_score_any_rubric_alike(page):
    rng, cases, wanted = random.Random(0), [], []
    for _ in range(500):
        rubric = [random_item(rng, id) for id in "abcd"[: rng.randint(1, 4)]]
        ticked, points = rng.sample(rubric, rng.randint(1, len(rubric))), rng.choice([0, 0.3, 1, 4])
        question = {"points": points, "rubric": [asdict(item) for item in rubric]}
        cases.append([question, {"items": [item.id for item in ticked], "score": None}])
        count = RubricTotal.of(ticked, rubric)
        wanted.append([count.score(points), asdict(count) | {"score": count.score(points)}])
    load_script(page)
    assert page.evaluate("cases => cases.map((one) => [scoreOf(...one), countOf(...one)])", cases) == wanted


def test_the_page_knows_which_change_of_points_would_turn_a_mark(page):
    rubric = [asdict(RubricItem("a", "a", -1, -1)), asdict(RubricItem("b", "b", -2, -2))]
    marks = [{"items": ["a"], "score": None}, {"items": ["a"], "score": 2}, {"items": [], "score": None}]
    question = {"points": 4, "rubric": rubric, "groups": [[{"given": given}] for given in marks]}
    load_script(page)
    turned = page.evaluate("q => [-1, 0, 2].map((points) => marksTurnedBy(q, q.rubric[1], points))", question)
    assert turned == [0, 0, 1]
