"""Search a text for the people on the roster: by number, by name, in part, or misspelt."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from .roster import Roster, name_words, unaccented

KEY = re.compile(r"\w[\w.@+-]*\w")  # a number, a username or an email address
WHOLE_NUMBER = re.compile(r"(?<!\d)(?<!\d\.)\d+(?!\d|\.\d)")
SPACED_NUMBER = re.compile(r"\d+(?:[ -]\d+)+")
PHRASE = re.compile(r"[^,;&/+|\t:()]+")
WORD = re.compile(r"[^\W\d_]+")
INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
SHORTEST_KEY = 3  # shorter numbers count the lines, or the groups
SHORTEST_NUMBER = 5  # digits, for a number to count misspelt or outside a list; a shorter one may be a year
SHORTEST_WORD = 3  # letters, for a word to count alone or misspelt
LONGEST_NAME = 6  # words
MOST_NAMESAKES = 5  # a word in more names than this says nothing of who is meant


@dataclass
class PeopleFound:
    """The students that a text speaks of. Each dict gives the first line that does."""

    numbered: dict[str, str] = field(default_factory=dict)  # by their exact number, username or email address
    named: dict[str, str] = field(default_factory=dict)  # by two or more words that fit nobody else
    confirmed: dict[str, str] = field(default_factory=dict)  # by number and by name, though one may be imperfect
    mentioned: dict[str, str] = field(default_factory=dict)  # in any of these ways, or only in part or misspelt
    with_other_words: set[str] = field(default_factory=set)  # lines with a word that is in nobody's name


class _Run(NamedTuple):
    """Adjacent words of one line that all belong to the name of each of these students."""

    line: int
    words: range
    students: frozenset[str]
    is_exact: bool
    is_whole: bool  # it holds two parts of the name, or the only one
    is_split: bool  # punctuation stands within it


class _Word(NamedTuple):
    text: str
    phrase: int
    is_capitalised: bool


class PeopleFinder:
    """Searches texts for one roster. ``ordinary`` words are too common to be a name alone, or a misspelt one."""

    def __init__(self, roster: Roster, ordinary: frozenset[str] = frozenset()) -> None:
        self.roster, self.ordinary = roster, ordinary
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_whole_name: dict[str, set[str]] = defaultdict(set)  # written as one word
        self._by_misspelling: dict[str, set[str]] = defaultdict(set)
        for student, details in roster.students.items():
            for words in map(name_words, [details.name, *details.former_names]):
                joined = ["".join(pair) for pair in permutations(words[:LONGEST_NAME], 2)]
                for word in [*words, *joined]:
                    self._by_word[word].add(student)
                for word in joined or words:
                    self._by_whole_name[word].add(student)
                for word in words:
                    self._add_misspellings(word, student)
            for key in roster.public_keys(student):
                if key.isdigit():
                    self._add_misspellings(key, student)

    def _add_misspellings(self, text: str, student: str) -> None:
        for variant in _with_a_letter_dropped(text):
            self._by_misspelling[variant].add(student)

    def _resembling(self, text: str) -> set[str]:
        """Return those with a word or number that is one slip away: a letter added, dropped, changed or swapped."""
        return set().union(*(self._by_misspelling.get(variant, ()) for variant in _with_a_letter_dropped(text)))

    def members(self, text: str, uploader: str) -> list[str]:
        """Return the students that a list of names clearly holds. ``uploader`` is empty if that is not known.

        A name without its number, beside a number without its name, is one person mistyped. Neither is clear.
        """
        found = self.search(text, uploader, is_list=True)
        known = self.roster.students
        names = [student for student in found.named if student not in found.confirmed]
        numbers = [student for student in found.numbered if student not in found.confirmed]
        members = [*found.confirmed, *(student for student in numbers if not known[student].name)]
        numbers = [student for student in numbers if student not in members and student != uploader]
        if not numbers:
            return members + names
        stand_alone = found.with_other_words.isdisjoint(found.numbered[student] for student in numbers)
        if stand_alone and not any(map(self.roster.has_number, names)):
            return members + names + numbers
        if not names and not found.confirmed and uploader in found.numbered:
            return members + numbers
        return members

    def search(self, text: str, uploader: str = "", is_list: bool = False, is_typed: bool = True) -> PeopleFound:
        """Find everyone that the text speaks of.

        In a list of names, any word or number may be a student's. Text that was not typed into a notebook, such as
        an output or a data file, is searched only for exact numbers and whole names.
        """
        lines, found = text.splitlines(), PeopleFound(self.numbered(text, is_list))
        found.mentioned = dict(found.numbered)
        self._add_names(found, lines, uploader, is_list, is_typed)
        if is_typed:
            for line in lines:
                self._add_mistyped_numbers(found, line, uploader)
        return found

    def numbered(self, text: str, is_list: bool = False) -> dict[str, str]:
        """Return the students whose exact number, username or email address is in the text, each with its line."""
        found: dict[str, str] = {}
        for line in text.splitlines():
            keys = [key for key in KEY.findall(line) if is_list or not key.isalpha()] + WHOLE_NUMBER.findall(line)
            if is_list:
                keys += re.findall(r"\d+", line) + [re.sub(r"\D", "", part) for part in SPACED_NUMBER.findall(line)]
            for key in keys:
                if len(key) >= (SHORTEST_KEY if is_list or not key.isdigit() else SHORTEST_NUMBER):
                    for student in self.roster.with_key("any", key):
                        found.setdefault(student, line)
        return found

    def _add_names(self, found: PeopleFound, lines: list[str], uploader: str, is_list: bool, is_typed: bool) -> None:
        """Give each word to the likeliest name that holds it, so that "Ann Lee, Wei Chen" does not name Wei Lee."""
        expected = {uploader, *found.numbered}

        def likelihood(run: _Run) -> tuple[bool, ...]:
            is_expected = not run.students.isdisjoint(expected)
            return run.is_whole, run.is_exact, is_expected, not run.is_split

        words = [self._words_in(KEY.sub(self._unless_key, line) if is_list else line) for line in lines]
        runs = [run for number, in_line in enumerate(words) for run in self._runs(number, in_line)]
        free = {(number, at) for number, in_line in enumerate(words) for at in range(len(in_line))}
        for run in sorted(runs, key=lambda run: (likelihood(run), len(run.words)), reverse=True):
            places = {(run.line, at) for at in run.words}
            if not places <= free:
                continue
            line, first = lines[run.line], words[run.line][run.words[0]]
            students = run.students & found.numbered.keys() or run.students & {uploader} or run.students
            if not run.is_whole and students.isdisjoint(expected):
                stands_out = is_typed and (is_list or first.is_capitalised)
                if not stands_out or not self._is_distinctive(first.text):
                    continue
            free -= places
            for student in sorted(students):
                found.mentioned.setdefault(student, line)
                if student in found.numbered:
                    found.confirmed.setdefault(student, line)
                if len(students) == 1 and run.is_exact and (run.is_whole or student == uploader):
                    found.named.setdefault(student, line)
        found.with_other_words = {lines[number] for number, _ in free}
        if is_typed and not is_list:
            self._add_usernames(found, lines, words)

    def _unless_key(self, match: re.Match[str]) -> str:
        """Drop a username or an email address, whose letters are no further name."""
        is_key = "@" in match[0] or self.roster.with_key("any", match[0])
        return " " if is_key else match[0]

    def _add_usernames(self, found: PeopleFound, lines: list[str], words: list[list[_Word]]) -> None:
        """Outside a list of names, a username that is only letters may be any word, so it is a mere mention."""
        for line, in_line in zip(lines, words):
            for word in in_line:
                if self._is_distinctive(word.text):
                    for student in self.roster.with_key("any", word.text):
                        found.mentioned.setdefault(student, line)

    def _is_distinctive(self, word: str) -> bool:
        is_shared = len(self._by_word.get(word, ())) > MOST_NAMESAKES
        return len(word) >= SHORTEST_WORD and word not in self.ordinary and not is_shared

    def _words_in(self, line: str) -> list[_Word]:
        """Split a line into words. Two that make one word of a name, as in "Xiao Ming", are joined."""
        words: list[_Word] = []
        for phrase, text in enumerate(PHRASE.findall(unaccented(line))):
            for written in WORD.findall(INNER_CAPITAL.sub(" ", text)):
                word = _Word(written.casefold(), phrase, not written.islower())
                if words and words[-1].phrase == phrase:
                    joined = words[-1].text + word.text
                    if joined in self._by_word and joined not in self._by_whole_name:
                        word = words.pop()._replace(text=joined)
                words.append(word)
        return words

    def _runs(self, line: int, words: list[_Word]) -> Iterator[_Run]:
        exact = [self._by_word.get(word.text, set()) for word in words]
        near = [students | self._misspelt_as(word.text) for students, word in zip(exact, words)]
        for start, first in enumerate(words):
            if exact[start]:
                whole = self._by_whole_name.get(first.text)
                yield _Run(line, range(start, start + 1), frozenset(whole or exact[start]), True, bool(whole), False)
            exactly, nearly = exact[start], near[start]
            for end in range(start + 1, min(start + LONGEST_NAME, len(words))):
                exactly, nearly = exactly & exact[end], nearly & near[end]
                if words[end].text == words[end - 1].text:  # "Li Li" is a name, but not that of every Li
                    exactly = nearly = exactly & self._by_whole_name.get(words[end].text * 2, set())
                if not nearly:
                    break
                is_split = words[end].phrase != first.phrase
                yield _Run(line, range(start, end + 1), frozenset(exactly or nearly), bool(exactly), True, is_split)

    def _misspelt_as(self, word: str) -> set[str]:
        if len(word) < SHORTEST_WORD or word in self.ordinary:
            return set()
        return self._resembling(word)

    def _add_mistyped_numbers(self, found: PeopleFound, line: str, uploader: str) -> None:
        """Take a number that is nobody's for that of a student whose own is missing, or else of any it resembles."""
        for number in WHOLE_NUMBER.findall(line):
            if len(number) < SHORTEST_KEY or self.roster.with_key("any", number):
                continue
            students = set()
            if len(number) >= SHORTEST_NUMBER and not number.endswith("000"):  # a round one counts steps or rows
                students = self._resembling(number)
            unpadded = set(self.roster.with_key("unpadded", number.lstrip("0")))
            owners = (students | unpadded) & {uploader, *found.mentioned} - found.numbered.keys()
            if len(owners) == 1 and (owners <= unpadded or uploader not in owners):
                found.confirmed.setdefault(min(owners), line)
            if not owners and len(number) >= SHORTEST_NUMBER:
                for student in sorted(unpadded or students):
                    found.mentioned.setdefault(student, line)


def words_in(text: str) -> set[str]:
    """Return the distinct words of a text, spelt as a search compares them."""
    return set(WORD.findall(INNER_CAPITAL.sub(" ", unaccented(text)).casefold()))


def _with_a_letter_dropped(text: str) -> set[str]:
    """Return the text, and each way to drop one character. Two texts that are a slip apart share one of these."""
    return {text, *(text[:at] + text[at + 1 :] for at in range(len(text)))}
