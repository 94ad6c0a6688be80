"""Search everything that was handed in for students who may have a share in work that does not count for them."""

from collections import Counter, defaultdict

from ..assignment.master import Master
from ..intake.attempts.contents import Contents, Place
from ..intake.students.roster import Roster
from ..intake.students.search import PeopleFinder, PeopleFound, words_in
from .records import HandedIn, Mentioned, Records

MOST_USERS = 3  # a word that more students write is ordinary, even if it is also somebody's name, like Max or May
LONGEST_EXCERPT = 100


def find_mentions(records: Records, roster: Roster, master: Master, allows_groups: bool) -> dict[str, Mentioned]:
    """Return the best evidence for each student who has less than another's upload that speaks of them.

    Where work is individual, thanking a classmate does not make them an author, so only the cell for names counts.
    """
    sought = _with_blanks(records)
    if not sought:
        return {}
    finder = PeopleFinder(roster, _ordinary_words(records.handed_in, master))
    mentions: dict[str, Mentioned] = {}
    for place in Place if allows_groups else [Place.NAMES]:
        for upload in records.handed_in:
            for passage in [passage for passage in upload.contents.passages if passage.place is place]:
                is_list = place in (Place.NAMES, Place.FILE_NAME)
                found = finder.search(passage.text, upload.uploader, is_list, is_typed=place is not Place.OTHER)
                for student in found.mentioned.keys() & sought.keys():
                    is_own = records.author_of(student) == records.author_of(upload.uploader)
                    if not is_own and _may_be_an_author(student, sought[student], upload.contents, found, place):
                        line = found.mentioned[student].strip()[:LONGEST_EXCERPT]
                        path = f"{upload.path}/{passage.file}"
                        mentions.setdefault(student, Mentioned(student, upload.uploader, path, line))
    return mentions


def _with_blanks(records: Records) -> dict[str, Contents | None]:
    """Return the work, if any, of each student who lacks some answer and about whom nothing has been decided."""
    decisions, submitted = records.decisions, records.submitted
    decided = {*decisions.excused, *decisions.overrides, *decisions.grouped}
    work = {student: submitted.get(records.author_of(student)) for student in records.students}
    return {student: own for student, own in work.items() if student not in decided and (not own or own.has_blanks)}


def _may_be_an_author(student: str, own: Contents | None, other: Contents, found: PeopleFound, place: Place) -> bool:
    """Any mention counts for a student with no answers. One who has some must be plainly named, and not as a helper."""
    if own is None:
        return True
    if not other.answers_beyond(own):
        return False
    if own.is_blank or student in found.numbered:
        return True
    return student in found.named and place is not Place.HELP


def _ordinary_words(handed_in: list[HandedIn], master: Master) -> frozenset[str]:
    """Return the hand-out's own words, and those that many students write."""
    by_uploader: dict[str, set[str]] = defaultdict(set)
    for upload in handed_in:
        for passage in upload.contents.passages:
            by_uploader[upload.uploader] |= words_in(passage.text)
    users = Counter(word for words in by_uploader.values() for word in words)
    given = words_in("\n".join(cell.source for template in master.templates for cell in template.cells))
    return frozenset(given | {word for word, count in users.items() if count > MOST_USERS})
