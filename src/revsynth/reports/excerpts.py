"""Which source line a report shows for an issue, and how far that line can be trusted."""

from collections import defaultdict
from functools import cached_property
from typing import Final, Literal

from revsynth.model import Finding, Issue, Review
from revsynth.source.edits import code_of
from revsynth.source.snippets import reads_as
from revsynth.source.staleness import is_misplaced
from revsynth.source.tree import SourceTree

# A `recorded` line is the one that was reviewed, though the file reads otherwise now. A `stale` one was taken from
# a file that had changed since the reviewer ran, so it is unrelated code.
Freshness = Literal["current", "recorded", "outdated", "stale"]

CAVEATS: Final[dict[Freshness, str]] = {
    "recorded": "The file has changed since the review. This is the line as it was reviewed.",
    "outdated": "The code has changed since this was posted, so the line may be wrong.",
    "stale": "The file has changed since this report was made, so the line may be wrong. Run the reviewer again.",
}


def excerpted(issue: Issue) -> Finding:
    """A linter's line is exact. Among models, whose lines are guesses, the most confident one counts."""
    anchor = issue.anchor
    return anchor if anchor.tool and anchor.line else issue.lead


class Excerpts:
    def __init__(self, review: Review, tree: SourceTree) -> None:
        self._review, self._tree = review, tree
        self._is_stale: dict[tuple[str, str | None], bool] = {}

    def freshness(self, finding: Finding) -> Freshness:
        if finding.is_outdated:
            return "outdated"
        if not finding.file or not finding.line or not self._tree.lines(finding.file):
            return "current"
        if not self._reads_as_now(finding):
            return "recorded" if finding.code else "stale"
        key = finding.reviewer, finding.file
        if finding.tool and key not in self._is_stale:
            # Few findings betray a change, but one is enough to doubt all that its linter said of the file.
            lines = self._tree.lines(finding.file)
            self._is_stale[key] = any(
                is_misplaced(each, lines) and self._reads_as_now(each) for each in self._batches[key]
            )
        return "stale" if self._is_stale.get(key) else "current"

    def _reads_as_now(self, finding: Finding) -> bool:
        lines, number = self._tree.lines(finding.file or ""), finding.line or 0
        return reads_as(finding.code or "", code_of(lines[number - 1]) if 0 < number <= len(lines) else "")

    @cached_property
    def _batches(self) -> dict[tuple[str, str | None], list[Finding]]:
        batches = defaultdict(list)
        for finding in self._review.findings():
            batches[finding.reviewer, finding.file].append(finding)
        return batches
