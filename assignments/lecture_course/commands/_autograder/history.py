"""Read an upload's owners and their earlier uploads from Gradescope's submission_metadata.json."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from ... import some

ANSWERED = "answered"  # our key in a result's extra_data


@dataclass
class History:
    """The owners of an upload, and what they uploaded before."""

    owners: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)  # by the time of each earlier upload
    # When each cell was last answered. Gradescope passes on only the last results, so each run hands this to the next.
    answered: dict[str, str] = field(default_factory=dict)
    now: str = ""

    @classmethod
    def read(cls, path: Path) -> "History":
        """Read the history from Gradescope's metadata."""
        metadata = json.loads(path.read_bytes()) if path.exists() else {}
        history = cls([user.get("name") or "" for user in metadata.get("users") or []])
        history.now = metadata.get("created_at", "")
        for upload in metadata.get("previous_submissions") or []:
            history.scores[upload.get("submission_time", "")] = float(upload.get("score") or 0)
            extra_data = (upload.get("results") or {}).get("extra_data") or {}
            history.answered |= extra_data.get(ANSWERED, {})
        return history

    def lost_work(self, blank: list[str], score: float) -> str:
        """Say what an earlier upload has and this one leaves blank, or return "" if nothing is known to be lost."""
        lost = [f"{cell}, answered on {self.answered[cell]}" for cell in blank if cell in self.answered]
        better = [time for time, earlier in self.scores.items() if earlier > score]
        if lost:
            evidence = f"This upload leaves blank: {some(lost)}."
        elif blank and better and not self.answered:
            evidence = f"This upload leaves blank: {some(blank)}. The upload of {better[-1]} scored more."
        else:
            return ""
        return f"{evidence} Compare them in the Submission History, and activate the one that should count."
