"""Find the students whom an instructor means by a few typed letters."""

from .roster import Roster, name_words

# Unicode does not count these strokes as accents, but people leave them out just the same.
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})


def look_up(roster: Roster, text: str) -> list[str]:
    """Return the student with exactly this id, number, username or email, or else all who match it in part.

    A student matches if each typed word is a part of their name or of one of those, whatever its case and accents.
    """
    exact = roster.find(text.strip())
    if exact:
        return [exact]
    words = _plain(text).split()
    found = []
    for student, details in roster.students.items():
        known = _plain(" ".join([details.name, *details.former_names, *roster.public_keys(student)]))
        if words and all(word in known for word in words):
            found.append(student)
    return found


def _plain(text: str) -> str:
    return " ".join(name_words(text)).translate(PLAIN_LETTERS)
