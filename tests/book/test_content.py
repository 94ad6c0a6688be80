"""What can be told from the pages' source, without building the book."""

import re
from collections import Counter

import pytest
from myst_parser.mdit_to_docutils.base import default_slugify

from lecture_course.store.bundled import ROOT

PAGES = {path.stem: path.read_text(encoding="utf-8") for path in sorted((ROOT / "book/pages").glob("*.md"))}
CHAPTERS = [name for name, text in PAGES.items() if "\n## Exercises\n" in text]
PLANS = ["One lecture", "Three lectures", "Six lectures"]


def section(page, heading):
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#|\Z)", PAGES[page])[1]


def section_links(text):
    return re.findall(r"\]\((\w+)\.md#([^)]+)\)", text)


def anchors(page):
    prose = re.sub(r"(?ms)^```\{code-cell\}.*?^```$", "", PAGES[page])
    return {default_slugify(heading) for heading in re.findall(r"(?m)^#{1,3} (.*)", prose)}


def first_words_of_exercises(chapter):
    return re.findall(r"\{exercise(?:-start)?\}.*\n(?::.*\n)*\W*(\w+)", PAGES[chapter])


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_leaves_remarks_on_the_lecture_to_the_sources_page(chapter):
    assert re.findall(r"(?i)\b(?:the|Wang's)\s+lecture\b.*|\blecture\s+1\b.*", PAGES[chapter]) == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_word_begins_more_than_half_of_a_chapters_exercises(chapter):
    words = first_words_of_exercises(chapter)
    [(word, count)] = Counter(words).most_common(1)
    assert count <= len(words) / 2, word


def test_at_most_a_fifth_of_the_exercises_begin_with_drop():
    words = [word for chapter in CHAPTERS for word in first_words_of_exercises(chapter)]
    assert len(words) >= 50
    assert words.count("Drop") <= len(words) / 5


@pytest.mark.parametrize("page", ["notation", "probability", "map"])
def test_the_student_t_objective_is_left_to_the_assignment(page):
    assert re.findall(r"\\log[^$]{0,12}1 *\+[^$]*\\nu", PAGES[page]) == []


@pytest.mark.parametrize("page", ["notation", "probability", "map"])
def test_a_prior_for_each_weight_and_the_laplace_objective_are_left_to_the_assignment(page):
    assert re.findall(r"\\tau_j|_1 *\+ *\\t?frac\{?\\lambda|(?:is|it) a quadratic program", PAGES[page]) == []


def test_every_link_to_a_section_names_one_of_its_pages_headings():
    links = [link for text in PAGES.values() for link in section_links(text)]
    assert links
    assert {(page, anchor) for page, anchor in links if anchor not in anchors(page)} == set()


@pytest.mark.parametrize("route", ["From the source lecture", "From the assignments"])
def test_a_route_opens_sections_and_not_the_tops_of_chapters(route):
    text = section("routes", route)
    assert section_links(text)
    assert set(re.findall(r"\]\((\w+)\.md\)", text)).isdisjoint(CHAPTERS)


@pytest.mark.parametrize("plan", PLANS)
def test_a_plan_sets_an_assignment_only_after_its_topics(plan):
    text = section("routes", plan)
    settings = list(re.finditer(r"(?i)assignment\s+(\d)", text))
    assert settings
    for setting in settings:
        questions = re.findall(rf"(?m)^\| {setting[1]}\.\d.*", section("routes", "From the assignments"))
        needed = set(section_links("".join(questions)))
        taught = set(section_links(text[: setting.start()]))
        assert needed and needed - taught == set(), setting[0]


def test_the_one_lecture_plan_keeps_the_source_lectures_order():
    parts = section_links(section("routes", "From the source lecture"))
    planned = section_links(section("routes", "One lecture"))
    assert [link for link in planned if link in parts] == parts
