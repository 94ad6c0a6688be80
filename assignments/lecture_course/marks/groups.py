"""Form the groups, and so decide whose work counts for whom, from the people that each notebook names."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto

from ..intake.attempts.contents import Contents, Place
from ..intake.students.search import PeopleFinder

Members = frozenset[str]


class GroupProblem(StrEnum):
    """Why a group cannot be formed without the instructor."""

    TOO_MANY = auto()
    CONFLICT = auto()
    TWO_VERSIONS = auto()
    DECIDED_TWICE = auto()


@dataclass(frozen=True)
class GroupDoubt:
    """A group that the instructor must settle, with the notebooks that disagree about it."""

    trouble: GroupProblem
    authors: tuple[str, ...]  # whose notebooks say so
    listed: tuple[str, ...] = ()  # the members
    rivals: tuple[str, ...] = ()  # whose notebooks say otherwise


@dataclass
class GroupClaim:
    """What one student's submission says of their group."""

    partners: set[str]
    version: str  # the same for submissions with the same answers


@dataclass
class Groups:
    """Whose submission counts for each student, and which groups are in doubt."""

    author: dict[str, str] = field(default_factory=dict)  # for each student, the one whose submission counts
    time: dict[str, datetime | None] = field(default_factory=dict)  # by author
    copies: dict[str, list[str]] = field(default_factory=dict)  # by author: all who handed that version in
    doubts: dict[str, GroupDoubt] = field(default_factory=dict)  # by student


def read_group_claim(contents: Contents, uploader: str, finder: PeopleFinder) -> GroupClaim:
    """Return the group that an upload claims.

    A partner is anyone in the cell for names, or with both name and number in any other cell but Help.
    """
    partners: set[str] = set()
    for passage in contents.passages:
        if passage.place is Place.NAMES:
            partners.update(finder.members(passage.text, uploader))
        elif passage.place is Place.CELL and finder.numbered(passage.text).keys() - {uploader}:
            partners.update(finder.search(passage.text, uploader).confirmed)
    return GroupClaim(partners, contents.version)


def form_groups(
    claims: dict[str, GroupClaim],
    times: dict[str, datetime | None],
    decided: list[list[str]],
    largest: int,
    graded_before: set[str],
) -> Groups:
    """Form groups from the students' claims and the instructor's decisions.

    Where claims conflict, each who handed in is marked on their own work, and the others wait for a decision.
    """
    groups = Groups({student: student for student in claims}, dict(times))
    settled = {member for group in decided for member in group}
    authors_of: dict[Members, list[str]] = defaultdict(list)
    for student, claim in claims.items():
        if student not in settled and largest > 1:
            authors_of[frozenset({student, *claim.partners} - settled)].append(student)

    claimed_in = defaultdict(list)
    for members in authors_of:
        for member in members:
            claimed_in[member].append(members)
    for members, authors in authors_of.items():
        other_claims = {other for member in members for other in claimed_in[member] if other != members}
        rivals = sorted(author for other in other_claims for author in authors_of[other])
        known_times = {author: time for author in authors if (time := times[author])}
        last = max(known_times.values(), default=None)
        latest = [author for author in authors if known_times.get(author, last) == last]
        if len(members) > largest:
            _doubt(groups, members, GroupProblem.TOO_MANY, authors)
        elif rivals:
            _doubt(groups, members, GroupProblem.CONFLICT, authors, rivals)
        elif len({claims[author].version for author in authors}) == 1:
            author = next((author for author in authors if author in graded_before), authors[0])
            groups.author |= dict.fromkeys(members, author)
            groups.copies[author] = authors
            groups.time[author] = min(known_times.values(), default=None)
        elif len(latest) == 1:
            groups.author |= dict.fromkeys(members, latest[0])
        else:
            _doubt(groups, members, GroupProblem.TWO_VERSIONS, authors)

    _follow_decided(groups, decided, set(claims))
    return groups


def _follow_decided(groups: Groups, decided: list[list[str]], with_work: set[str]) -> None:
    distinct = list(dict.fromkeys(map(tuple, decided)))
    times_listed = Counter(member for group in distinct for member in set(group))
    for group in distinct:
        handed_in = [member for member in group if member in with_work]
        for member in group:
            if times_listed[member] > 1:
                groups.doubts[member] = GroupDoubt(GroupProblem.DECIDED_TWICE, (member,))
            elif handed_in:
                groups.author[member] = handed_in[0]


def _doubt(
    groups: Groups, members: Members, trouble: GroupProblem, authors: list[str], rivals: list[str] | None = None
) -> None:
    doubt = GroupDoubt(trouble, tuple(authors), tuple(sorted(members)), tuple(rivals or ()))
    for member in members:
        if len(members) > 1 or member not in groups.doubts:  # the claim to a group says more than a claim to none
            groups.doubts[member] = doubt
