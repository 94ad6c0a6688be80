"""Word why a mark was refused or reopened."""

from ...intake.saved_marks import Refusal, Refused
from ...store.gradebook import RubricChange

REFUSALS = {
    Refusal.CONFLICT: "it conflicts with {rival}, who gave {theirs}. Settle it in `lecture mark`",
    Refusal.CHANGED: "the answer has changed since it was shown, so it is to be marked again",
    Refusal.UNGRADED: "the work has changed since it was graded. Run `lecture grade`, and merge again",
    Refusal.GONE: "its submission, question or rubric item is no longer there",
    Refusal.RECOUNTED: "the rubric's direction or the question's points have changed, so it is to be marked again",
    Refusal.IMPOSSIBLE: "that is more than the question is worth, or less than nothing",
}
REOPENINGS = {
    None: "This answer has changed since it was marked",
    RubricChange.ITEM_GONE: "One of this answer's rubric items has been removed or reworded since it was marked",
    RubricChange.DIRECTION: (
        "The rubric has switched between counting down from full marks and counting up from 0"
        " since this answer was marked"
    ),
    RubricChange.CELL_POINTS: "The question's points have changed since this answer was marked",
    RubricChange.OVERTAKEN: "The check now gives this answer more than its regrade did",
}


def refusal(fact: Refused) -> str:
    """Return why a saved mark or rubric edit was not applied."""
    theirs = "no score" if fact.rivals_score is None else f"{fact.rivals_score:g}"
    return REFUSALS[fact.why].format(rival=fact.rival or "somebody else", theirs=theirs)
