"""Who a text speaks of. Everyone here is made up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course.intake.students.roster import Roster, Student
from lecture_course.intake.students.search import PeopleFinder

NAMES = {
    "100001": "Lee, Ann",
    "100002": "Robert Zoë Núñez-Diaz",
    "100003": "Cy Lee",
    "100004": "Same Name",
    "100005": "Same Name",
    "000340": "Dee O'Hara",
    "738214": "Xiaoming Chen",
    "529467": "Xiaoming Lee",
}
ROSTER = Roster(
    {n: Student(name, {"number": n, "username": f"user{'abcdefgh'[k]}"}) for k, (n, name) in enumerate(NAMES.items())}
)
ANN, BOB, CY, SAME, OTHER, DEE, CHEN, XIAOMING_LEE = NAMES
FINDER = PeopleFinder(ROSTER, ordinary=frozenset({"name"}))


def partners(text, uploader=ANN, roster=ROSTER):
    return set(PeopleFinder(roster).members(text, uploader)) - {uploader}


def mentioned(text, **options):
    return FINDER.search(text, ANN, **options).mentioned.keys() - {ANN}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee 100001\nRobert Zoë Núñez-Diaz 100002", {BOB}),
        ("1. Lee, Ann (100001)\n2. nunez diaz, robert: 100002", {BOB}),
        ("Ann Lee\nRobert Nunez", {BOB}),
        ("Ann Lee 100001\nCy Lee", {CY}),
        ("Ann Lee and Cy Lee", {CY}),
        ("| Name | Number |\n|---|---|\n| Ann Lee | 100001 |\n| Cy Lee | 100003 |", {CY}),
        ("**Ann Lee** #100001<br>_Bob Diaz_ #100002", {BOB}),
        ("Ann Lee, Cy Lee\n100001, 100003", {CY}),
        ("100001 100002 100003", {BOB, CY}),
        ("Numbers: 100001 and 100003", {CY}),
        ("Dee OHara 340", {DEE}),
        ("Same Name 100005", {OTHER}),
        ("usera, userc", {CY}),
        ("Ann Lee 100001\nXiaomign Chen 783214", {CHEN}),
        ("Ann Lee 100001\nCy Lee 100093", {CY}),
        ("Ann Lee 100001\nRobret Daiz 100002", {BOB}),
        ("Ann Lee, Xiaoming Chen", {CHEN}),
        ("Ann Lee Xiao Ming Chen", {CHEN}),
        ("AnnLee_100001 XiaomingChen_738214", {CHEN}),
        ("First name: Ann\nLast name: Lee\nID: 100001\n\nFirst name: Cy\nLast name: Lee\nID: 100 003", {CY}),
    ],
)
def test_a_list_of_names_makes_a_group(text, expected):
    assert partners(text) == expected
    assert mentioned(text, is_list=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Annie Lee",
        "Ann",
        "Ann Marie Lee, 100001, ann@example.edu",
        "Group 7\nAnn Lee 100001\nI did this assignment alone",
        "Ann Lee (she/her) 100001",
        "Ann Lee 100001\nCPSC 340: Machine Learning\n3 February 2027",
        "First name: Ann / Last name: Lee / Student number: 100001",
        "Ann Lee 10001",
        "Ann Lee 100091",
        "Ann Lee 100001\nEve Stranger",
        "N/A",
    ],
)
def test_solo_work_names_nobody_else_however_it_is_signed(text):
    assert partners(text) == set() == mentioned(text, is_list=True)


@pytest.mark.parametrize(
    ("text", "suspects"),
    [
        ("Ann Lee 100001\nRobert Diaz 100003", {BOB, CY}),
        ("Ann Lee 100003", {CY}),
        ("Ann Lee\n100003", {CY}),
        ("Ann Lee 100001\nEve Stranger 100003", {CY}),
        ("Ann Lee 100001 and robert", {BOB}),
        ("Ann Lee 100001\nRobret Daiz", {BOB}),
        ("Ann Lee 100001\n783214", {CHEN}),
        ("Ann Lee\nSame Name", {SAME, OTHER}),
    ],
)
def test_an_unclear_name_adds_nobody_but_mentions_whoever_it_may_mean(text, suspects):
    assert partners(text) == set()
    assert mentioned(text, is_list=True) == suspects


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# written with robert diaz", {BOB}),
        ("# Bob Diaz did this part", {BOB}),
        ("authors = ['usera', 'userc']", {CY}),
        ("hw2_100001_738214.ipynb", {CHEN}),
        ("partner = 738241", {CHEN}),
        ("for step in range(100000): error = 0.100003 + 738214.5", set()),
        ("The name of the basis is the same.", set()),
    ],
)
def test_code_and_prose_mention_people_too(text, expected):
    assert mentioned(text) == expected


def test_what_the_roster_cannot_check_is_taken_as_written():
    emails = Roster({"a@x.edu": Student("Ann Lee"), "c@x.edu": Student("Cy Lee")})
    assert partners("Ann Lee 100001\nCy Lee 100003", "a@x.edu", emails) == {"c@x.edu"}
    assert partners("Ann Lee 100001\nCy Lee 100003\nCPSC 340", ANN, Roster().including([ANN, CY, DEE])) == {CY}


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([BOB, CY, DEE]), st.sampled_from(list(NAMES)), st.sampled_from(["{} {}", "{}, {}", "{1} - {0}"]))
def test_a_partners_name_with_anybody_elses_number_never_adds_a_stranger(partner, number, form):
    text = f"Ann Lee {ANN}\n" + form.format(NAMES[partner], number)
    assert partners(text) == {partner} if number == partner else partners(text) <= {partner}
    assert partner in mentioned(text, is_list=True)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([BOB, DEE, CHEN]), st.integers(0, 30), st.sampled_from(["", "x", "xy"]), st.text(max_size=20))
def test_a_name_with_a_slip_in_it_is_found_amid_any_text(partner, at, typed, noise):
    name = NAMES[partner]
    at %= len(name)
    assert partner in mentioned(f"{noise}\n{name[:at]}{typed[:1]}{name[at + 1 - len(typed) // 2 :]}\n{noise}")
