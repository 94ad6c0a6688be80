"""Try a notebook's checks in its kernel, one call at a time. A try that is stopped goes on in the next kernel."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lecture_checks.cases import Call, Check
from lecture_checks.exception_info import Raised
from lecture_checks.hints.diagnosis import diagnose
from lecture_checks.judge.verdict import Verdict, judge
from lecture_checks.notebook.cells import Cell
from lecture_checks.outcome import Outcome

from ...sandbox.host.session import Session
from ...sandbox.host.stops import Reason, Stopped
from ...store.settings import Limits
from ...store.typed_files import typed
from ..display import notes
from ..facts import Cause, Failure, Kind, Repair
from ..submission.rebuild import Rebuilt, Step
from .inject_solution import dependencies_of, passed_on_by


class AnswerKey(NamedTuple):
    """This holds all that the grader has for one answer: both sets of cases, and the master's solution."""

    graded: Check
    visible: Check
    solution: str  # the master's cell that defines it


@dataclass
class CheckResult:
    """This holds the best of the grader's tries of one check."""

    verdict: Verdict
    outcomes: list[Outcome]  # of the notebook as it was handed in
    stop: Failure | None  # why a case was stopped, if one was
    visible_share: float | None = None  # of the hand-out's cases, which are tried if they did better at home
    doubt: Cause | None = None  # why the verdict may not be what the answer deserves


@dataclass
class _Progress:
    """This keeps the outcomes of the try that is under way.

    Its calls come in the same order each time, so after a stop the earlier ones are answered from here.
    """

    outcomes: list[Outcome] = field(default_factory=list)
    stops: dict[int, Failure] = field(default_factory=dict)  # by call
    asked: int = 0


def failure_of(stop: Stopped, limits: Limits) -> Failure:
    """Return the failure that describes a stopped kernel, with the limit that it passed."""
    passed = {Reason.TIME: limits.cell_seconds, Reason.MEMORY: limits.memory_mb, Reason.DISK: limits.disk_mb}
    return Failure(Cause[stop.reason.name], limit=passed.get(stop.reason, 0))


def is_fixed_answer(check: Check) -> bool:
    """Return whether the answer is a fixed value, such as a choice, and not a function.

    Such an answer is taken as it is first given: with several tries, a student could hedge.
    """
    return any(case.form for case in check.cases)


class CheckRunner:
    """A checker tries one notebook's checks, and keeps the best result of each."""

    def __init__(self, rebuilt: Rebuilt, wanted: dict[str, AnswerKey], limits: Limits) -> None:
        """Prepares to try the checks in ``wanted``, which is by test cell and in the notebook's order."""
        self.rebuilt, self.wanted, self.limits = rebuilt, wanted, limits
        self.tried: dict[str, CheckResult] = {}
        self.stuck: dict[str, int] = {}  # checks that were stopped, and the step at which
        self.have_failed: set[str] = set()  # in any try that found all the names that it needed
        self.current = _Progress()

    def try_check(self, session: Session, index: int, test: str) -> None:
        """Try a test's check before the step at ``index``, and keeps the result if it is the best so far."""
        if not self._is_worth_trying(index, test):
            return
        check, visible, _ = self.wanted[test]
        self.current.asked = 0
        outcomes = self._outcomes(session, check)
        stop = next((self.current.stops[at] for at in range(len(outcomes)) if at in self.current.stops), None)
        tried = CheckResult(judge(check, outcomes), outcomes, stop)
        if tried.verdict.share < 1 and not any(outcome.raised.unbound for outcome in outcomes):
            self.have_failed.add(test)
        if test in self.tried and is_fixed_answer(check):
            tried = _with_first_answers(self.tried[test], tried)
        if test not in self.tried or _rank(tried.verdict) > _rank(self.tried[test].verdict):
            at_home = next(step for step in self.rebuilt.steps if step.cell.label == test).share_at_home
            if not stop and tried.verdict.share < at_home - Step.ROUNDING:
                tried.visible_share = judge(visible, self._outcomes(session, visible)).share
            if not self.wrong_dependencies(test, tried.verdict):  # or a hint could point at the wrong function
                diagnose(tried.verdict, lambda call: self._ask(session, check, call))
            self.tried[test] = tried
        self.current = _Progress()
        if stop:
            self.stuck[test] = index
            self.rebuilt.repairs.append(Repair(Kind.CHECK_STOPPED, check.name, failure=stop))

    def _is_worth_trying(self, index: int, test: str) -> bool:
        if test not in self.tried:
            return True
        check, verdict = self.wanted[test].graded, self.tried[test].verdict
        if verdict.share == 1:
            return False
        if test in self.stuck:
            return any(check.name in step.cell.names for step in self.rebuilt.steps[self.stuck[test] : index])
        return True

    def wrong_dependencies(self, test: str, verdict: Verdict) -> list[AnswerKey]:
        """Return the other answers that this one may call, and that have failed their own checks.

        A blank one is left out if it would do this answer's work, since the student then wrote neither.
        """
        name, tests = verdict.check.name, list(self.wanted)
        failed = self.have_failed | {label for label, tried in self.tried.items() if tried.verdict.share < 1}
        if not failed - {test}:
            return []
        cells = [step.cell for step in self.rebuilt.steps]
        # The cells below often share a word with an answer, so a later answer needs the evidence of its bytecode.
        above, below = dependencies_of({name}, cells), dependencies_of(verdict.uses, cells)
        wrong = []
        for label, other in self.wanted.items():
            is_reached = other.graded.name in (above if tests.index(label) < tests.index(test) else below)
            can_be_lent = other.solution and other.graded.name != name and not is_fixed_answer(other.graded)
            if label in failed and is_reached and can_be_lent:
                is_blank = label in self.tried and not self.tried[label].verdict.answered
                if not (is_blank and self.may_do_the_work(other, test)):
                    wrong.append(other)
        return wrong

    def may_do_the_work(self, other: AnswerKey, test: str) -> bool:
        """Return whether a test's answer hands back another answer's result, which the master's does not call."""
        name = self.wanted[test].graded.name
        masters = [Cell(wanted.solution) for wanted in self.wanted.values()]
        if other.graded.name in dependencies_of({name}, masters):
            return False
        return other.graded.name in passed_on_by(name, [step.cell for step in self.rebuilt.steps])

    def _outcomes(self, session: Session, check: Check) -> list[Outcome]:
        return [self._ask(session, check, case.call) for case in check.cases]

    def _ask(self, session: Session, check: Check, call: Call) -> Outcome:
        """Return the outcome of one call. Each call has the whole time limit, and a stop costs it alone."""
        current = self.current
        if current.asked == len(current.outcomes):
            try:
                current.outcomes.append(call_answer(session, check, call))
            except Stopped as stop:
                failure = current.stops[current.asked] = failure_of(stop, self.limits)
                current.outcomes.append(Outcome(stopped=f"your code was stopped because {notes.why_stopped(failure)}."))
                raise
        current.asked += 1
        return current.outcomes[current.asked - 1]


def _with_first_answers(first: CheckResult, later: CheckResult) -> CheckResult:
    """Return the first try of a fixed answer, with its blanks filled in from a later try.

    If the later try does better by changing an answer, a marker decides.
    """
    outcomes = [new if old.unanswered else old for old, new in zip(first.outcomes, later.outcomes)]
    filled_in = CheckResult(judge(first.verdict.check, outcomes), outcomes, first.stop or later.stop)
    if later.verdict.share > filled_in.verdict.share:
        first.doubt = filled_in.doubt = Cause.TWO_ANSWERS
    return filled_in


def _rank(verdict: Verdict) -> tuple[float, int, int]:
    outcomes = [judged.outcome for judged in verdict.judged_cases]
    answered = sum(not outcome.unanswered for outcome in outcomes)
    return verdict.share, answered, sum(not outcome.raised.unbound for outcome in outcomes)


def call_answer(session: Session, check: Check, call: Call) -> Outcome:
    """Has the kernel call the student's answer once, and returns the outcome."""
    *earlier, last = session.ask(check=check.request(call))
    try:
        outcome = typed(Outcome, last["done"])
        for reply in earlier:  # a thread's error, or a full disk, may lie behind whatever the call itself came to
            raised = typed(Raised, reply.get("raised", {}))
            if raised.refused or raised.package:
                outcome.raised = raised
    except ValueError:
        raise Stopped(Reason.INTERFERENCE) from None
    if outcome.raised.kind == "MemoryError":
        raise Stopped(Reason.MEMORY)
    return outcome
