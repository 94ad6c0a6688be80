"""Fit the course's limits to the memory and time that Gradescope gives one submission."""

from dataclasses import dataclass

from ...store.settings import Limits

OVERHEAD_MB = 500  # the grader's own process, and what the meter allows a kernel for Python and its libraries
SECONDS_TO_STOP = 30  # Gradescope discards the results of a run that it has to stop itself
SECONDS_TO_START = 90  # to import the libraries and build the cases, on a share of a core
MOST_MINUTES = 40  # the longest timeout that Gradescope offers
CORES = 0.5  # of the default container. A larger one only finishes sooner.


@dataclass(frozen=True)
class Container:
    """The resources of the container in which Gradescope runs the autograder."""

    memory_mb: int = 768
    minutes: int = 10

    @property
    def seconds(self) -> int:
        """Return the seconds, by the clock, until the autograder gives up."""
        return 60 * self.minutes - SECONDS_TO_STOP

    def fit(self, limits: Limits) -> Limits:
        """Lower the course's limits, so that ours are met before Gradescope's."""
        seconds = (self.seconds - SECONDS_TO_START) * CORES
        lowered = {
            "memory_mb": min(limits.memory_mb, self.memory_mb - OVERHEAD_MB),
            "notebook_seconds": min(limits.notebook_seconds, seconds),
            "cell_seconds": min(limits.cell_seconds, seconds),
        }
        return limits.model_copy(update=lowered)
