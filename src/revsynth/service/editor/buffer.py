"""A file's text as the editor has it, which may differ from the saved text that issues refer to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from revsynth.identity.alignment import Alignment, by_diff
from revsynth.identity.following import follow_issue
from revsynth.model import Issue
from revsynth.triage.rank import rank

__all__ = ["Buffer", "rank"]


@dataclass
class Buffer:
    lines: Sequence[str]
    # This is kept, since hovers, code actions and the list all ask between two edits.
    _alignment: Alignment | None = field(default=None, init=False)

    def follow(self, issues: Sequence[Issue], saved: Sequence[str]) -> Iterator[tuple[Issue, Issue]]:
        """Each issue whose code is still there: as it is in this text, and as it is in the saved one."""
        if not saved or saved == self.lines:
            return ((issue, issue) for issue in issues)
        if self._alignment is None or self._alignment.old is not saved:
            self._alignment = by_diff(saved, self.lines)
        alignment = self._alignment
        return ((moved, issue) for issue in issues if (moved := follow_issue(issue, alignment)))
