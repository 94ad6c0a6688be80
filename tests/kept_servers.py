"""Keep the sandbox's servers from one test to the next, since each takes over a second to load its libraries.

A server forks a fresh kernel for each run, and never sees a submission, so it carries nothing between tests.
"""

import sys
import threading
from collections import defaultdict

from lecture_course.sandbox.host.launch import ConfinedLauncher

IDLE = defaultdict(list)  # launchers, by all that decides their policy under Landlock


class BorrowingLauncher(ConfinedLauncher):
    """This launcher borrows the server of an idle one with the same policy, and gives it back when it closes."""

    def __init__(self, limits, course):
        self.limits, self.course, self.cancelled = limits, course, threading.Event()
        self.lender = None

    def load(self, preload, hidden):
        outside_data = [(self.course / path).resolve() for path in self.limits.readable]
        self.idle = IDLE[repr((self.limits, outside_data, preload, hidden, sys.path))]
        try:
            self.lender = self.idle.pop()
        except IndexError:
            self.lender = ConfinedLauncher(self.limits, self.course).load(preload, hidden)
        self.base, self.control, self.server = self.lender.base, self.lender.control, self.lender.server
        return self

    def close(self):
        if self.lender and self.server.poll() is None:
            self.idle.append(self.lender)
        elif self.lender:
            self.lender.close()


def close_all():
    for launchers in IDLE.values():
        while launchers:
            launchers.pop().close()
