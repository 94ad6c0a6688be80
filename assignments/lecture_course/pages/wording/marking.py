"""The English for why a marker's saved mark was refused."""

from ...intake.saved_marks import Refusal, Refused

REFUSALS = {
    Refusal.CONFLICT: "it conflicts with {rival}, who gave {theirs}. Settle it in `lecture mark`",
    Refusal.CHANGED: "the answer has changed since it was shown, so it is to be marked again",
    Refusal.UNGRADED: "the work has changed since it was graded. Run `lecture grade`, and merge again",
    Refusal.GONE: "its submission, question or rubric item is no longer there",
    Refusal.IMPOSSIBLE: "that is more than the question is worth, or less than nothing",
}


def refusal(fact: Refused) -> str:
    theirs = "no score" if fact.rivals_score is None else f"{fact.rivals_score:g}"
    return REFUSALS[fact.why].format(rival=fact.rival or "somebody else", theirs=theirs)
