"""An exact fix as a replacement of whole lines, which is the only kind that GitHub can apply."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from revsynth.model import Edit, Fix, Issue
from revsynth.reports.wording import printable
from revsynth.source.edits import Text, still_applies
from revsynth.source.tree import SourceTree

_MOST_LINES = 30
_MOST_CHARACTERS = 4000


@dataclass(frozen=True)
class Suggestion:
    first: int
    old: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def last(self) -> int:
        return self.first + len(self.old) - 1


def suggestion_for(issues: Sequence[Issue], tree: SourceTree) -> Suggestion | None:
    """The first exact fix that still applies. It always includes its issue's own line."""
    offered = (
        _whole_lines(fix, issue, tree.lines(issue.file))
        for issue in issues
        for fix in issue.fixes
        if fix.exact and issue.file
    )
    return next(filter(None, offered), None)


def _whole_lines(fix: Fix, issue: Issue, lines: Sequence[str]) -> Suggestion | None:
    places = [edit.location for edit in fix.edits]
    if not issue.line or any(place.file != issue.file for place in places) or not still_applies(fix, lines):
        return None
    touched = [issue.line, *filter(None, (line for place in places for line in (place.line, place.end_line)))]
    first, last = min(touched), max(touched)
    old = list(lines[first - 1 : last])
    if not old or len(old) > _MOST_LINES:
        return None
    new = Text("\n".join(old)).edited(_moved_up(edit, first - 1) for edit in fix.edits).split("\n")
    # A fix that removes a line ends at the start of the next, which it does not change.
    while new and len(old) > issue.line - first + 1 and old[-1] == new[-1]:
        del old[-1], new[-1]
    text = "\n".join(old + new)
    # Control characters are shown escaped, and would be committed that way.
    if old == new or len(text) > _MOST_CHARACTERS or printable(text) != text:
        return None
    return Suggestion(first, tuple(old), tuple(new))


def _moved_up(edit: Edit, lines: int) -> Edit:
    place = edit.location
    line, end_line = (number and number - lines for number in (place.line, place.end_line))
    return replace(edit, location=replace(place, line=line, end_line=end_line))
