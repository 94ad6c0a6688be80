from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course.marks.groups import GroupClaim, form_groups

IDS = ["001", "002", "003", "004"]


def groups(claims, times=(), decided=()):
    claims = {student: GroupClaim(set(numbers.split()), answers) for student, (numbers, answers) in claims.items()}
    when = dict.fromkeys(claims) | {s: datetime(2027, 2, day, tzinfo=UTC) for s, day in dict(times).items()}
    found = form_groups(claims, when, list(decided), 3, set())
    return found.author, set(found.doubts)


def test_a_groups_work_counts_once_for_every_member():
    everyone = "001 002 003"
    assert groups({"001": (everyone, "a"), "002": (everyone, "a")}) == (dict.fromkeys(everyone.split(), "001"), set())
    later = groups({"001": (everyone, "a"), "002": (everyone, "b")}, {"001": 1, "002": 2})
    assert later == (dict.fromkeys(everyone.split(), "002"), set())


@pytest.mark.parametrize(
    "claims",
    [
        {"001": ("003", "a"), "002": ("003", "b")},
        {"001": ("002 003", "a"), "002": ("", "b")},
        {"001": ("002 003", "a"), "002": ("001 003", "b")},
        {"001": ("002 003 004", "a"), "002": ("001 003 004", "a")},
    ],
)
def test_conflicting_claims_are_in_doubt_until_the_instructor_decides(claims):
    author, in_doubt = groups(claims)
    assert author == {"001": "001", "002": "002"} and in_doubt >= {"001", "002", "003"}
    author, in_doubt = groups(claims, decided=[["001", "003"], ["002", "004"]])
    assert author == {"001": "001", "003": "001", "002": "002", "004": "002"} and not in_doubt


def test_a_student_whom_the_instructor_put_in_two_groups_is_in_doubt():
    author, in_doubt = groups({"001": ("", "a"), "002": ("", "b")}, decided=[["001", "003"], ["002", "003"]])
    assert author == {"001": "001", "002": "002"} and in_doubt == {"003"}


@pytest.mark.parametrize("times", [{}, {"001": 1}, {"001": 1, "002": 1}])
def test_two_versions_are_in_doubt_unless_one_is_known_to_be_later(times):
    assert groups({"001": ("002", "a"), "002": ("001", "b")}, times)[1] == {"001", "002"}


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(IDS), st.tuples(st.sets(st.sampled_from(IDS)), st.sampled_from("ab"))))
def test_whoever_is_listed_gets_a_notebook_that_lists_them_or_is_in_doubt(claims):
    author, in_doubt = groups({student: (" ".join(listed), answers) for student, (listed, answers) in claims.items()})
    for student in {*claims, *(member for listed, _ in claims.values() for member in listed)}:
        assert student in author or student in in_doubt
    for student, whose in author.items():
        assert student == whose or student in claims[whose][0]
