"""Give follow-through marks: an answer that calls a wrong one is tried again with the master's version of that.

Nothing that a kernel says once it has seen the master's code is shown to anybody.
"""

from collections.abc import Iterator
from contextlib import suppress

from lecture_checks.hints.diagnosis import diagnose
from lecture_checks.judge.verdict import Verdict, judge

from ...sandbox.host.session import Session
from ...sandbox.host.stops import Stopped
from ..display import notes
from ..facts import Cause, Kind, Repair
from ..submission.rebuild import Step
from .inject_solution import RESTORING_CODE, injection_code
from .run_checks import CheckRunner, call_answer


class FollowThrough:
    """This retries one failed check, with the master's solutions in place of the wrong answers that it calls."""

    def __init__(self, checker: CheckRunner, test: str) -> None:
        self.repairs = checker.rebuilt.repairs
        self.tried, self.check = checker.tried[test], checker.wanted[test].graded
        wrong = checker.wrong_dependencies(test, self.tried.verdict)
        self.names = [wanted.graded.name for wanted in wrong]
        solutions = [wanted.solution for wanted in checker.wanted.values()]
        needed = solutions[: solutions.index(wrong[-1].solution) + 1]  # one may use a helper from any before it
        self.source = injection_code(self.names, list(dict.fromkeys(needed)), self.check.name)
        self.passes_on = any(checker.may_do_the_work(other, test) for other in wrong)
        # An answer further down that this one calls, and that is not lent, must be defined before the retry.
        tests = list(checker.wanted)
        called = self.tried.verdict.uses.difference(self.names)
        later = [label for label in tests[tests.index(test) :] if checker.wanted[label].graded.name in called]
        self.retry_at = later[-1] if later else test
        self.at_the_end: list[Verdict] = []
        self.afresh: list[Verdict] = []

    @property
    def has_passed(self) -> bool:
        return any(verdict.share == 1 for verdict in [*self.at_the_end, *self.afresh])

    def try_at_the_end(self, session: Session) -> None:
        """Retries the check in the kernel that has just run the notebook, which is quick and usually enough."""
        _run(session, self.source)
        self.at_the_end.append(self._verdict(session))
        _run(session, RESTORING_CODE)  # or the next retry could judge the master's own solution

    def try_in_fresh_kernel(self, session: Session, replay: Iterator[Step]) -> None:
        """Retries the check in a fresh kernel, where no later cell has run and no alias holds the wrong version.

        ``replay`` runs the notebook's cells in that kernel, and yields each step after its turn.
        """
        with suppress(Stopped):
            for step in replay:
                if step.cell.names.intersection(self.names):
                    _run(session, self.source)
                if step.cell.label == self.retry_at:
                    _run(session, self.source)
                    self.afresh.append(self._verdict(session))
                    return

    def settle(self) -> None:
        """Keep the best verdict, and raises a doubt if the master's solutions may not fit the student's code."""
        own = self.tried.verdict
        best = max([*self.afresh, *self.at_the_end], key=lambda verdict: verdict.share, default=own)
        called = [name for name in self.names if name in own.uses]
        names = " and ".join(called or self.names)
        if best.share < 1 and (not self.afresh or _breaks_only_with_masters(own, best)):
            self.tried.doubt = Cause.UNLIKE_MASTERS
        if best.share > own.share and self.passes_on:
            self.tried.doubt = Cause.PASSES_ON
        elif best.share > own.share:
            best.notes.append(notes.WITH_MASTERS.format(names=names))
            self.tried.verdict = best
            self.repairs.append(Repair(Kind.WITH_MASTERS, self.check.name))
        elif not self.tried.doubt:
            own.hints = best.hints
            if called:
                own.notes.append(notes.EVEN_WITH_MASTERS.format(names=names))

    def _verdict(self, session: Session) -> Verdict:
        verdict = judge(self.check, [call_answer(session, self.check, case.call) for case in self.check.cases])
        verdict.discreet = True
        diagnose(verdict, lambda call: call_answer(session, self.check, call))
        return verdict


def follow_throughs(checker: CheckRunner) -> list[FollowThrough]:
    """Return a retry for each failed check whose answer may call another that is wrong."""
    failing = [test for test in checker.wanted if checker.tried[test].verdict.share < 1]
    calling = [test for test in failing if checker.wrong_dependencies(test, checker.tried[test].verdict)]
    return [FollowThrough(checker, test) for test in calling]


def _run(session: Session, source: str) -> None:
    list(session.ask(cell={"source": source, "name": "the master", "whole": False, "skip": [], "draw": False}))


def _breaks_only_with_masters(own: Verdict, with_masters: Verdict) -> bool:
    """Return whether a case raises only with the master's solutions.

    The student's version may take another argument, or return another form.
    """
    pairs = zip(own.judged_cases, with_masters.judged_cases)
    return any(theirs.outcome.error and not mine.outcome.no_value for mine, theirs in pairs)
