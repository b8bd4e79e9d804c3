"""Move findings along with their code."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from revsynth.identity.alignment import Alignment
from revsynth.model import Edit, Finding, Issue, Location
from revsynth.source.edits import Text, split_lines

_Placed = TypeVar("_Placed", Finding, Location)


def follow_issue(issue: Issue, alignment: Alignment) -> Issue | None:
    members = tuple(filter(None, [follow(member, alignment) for member in issue.members]))
    return replace(issue, members=members) if members else None


def follow(finding: Finding, alignment: Alignment) -> Finding | None:
    """The finding in the new text, or None if what it was about is no longer there."""
    if finding.line is not None and _is_gone(finding, finding.line, alignment):
        return None
    moved = _with_columns(_moved(finding, alignment), finding.line or 0, alignment)
    if not (finding.fixes or finding.related or finding.flows):
        return moved

    def place(location: Location) -> Location:
        return _moved(location, alignment) if location.file == finding.file else location

    return replace(
        moved,
        related=tuple(map(place, finding.related)),
        flows=tuple(tuple(map(place, flow)) for flow in finding.flows),
        fixes=tuple(
            replace(fix, edits=tuple(replace(edit, location=place(edit.location)) for edit in fix.edits))
            for fix in finding.fixes
        ),
    )


def _is_gone(finding: Finding, line: int, alignment: Alignment) -> bool:
    old, now = alignment.old, alignment.survivors.get(line)
    if old is None or line > len(old):
        return now is None and finding.code is not None
    if now is None:
        return True
    if finding.column and old[line - 1] != alignment.new[now - 1]:
        end = None if finding.end_line else finding.end_column
        if old[line - 1][finding.column - 1 : end - 1 if end else finding.column].isspace():
            return True  # It was about the spacing, which has changed.
    fixes = ([edit for edit in fix.edits if edit.location.file == finding.file] for fix in finding.fixes)
    return any(_were_made(edits, old, alignment) for edits in fixes if edits)


def _were_made(edits: Sequence[Edit], old: Sequence[str], alignment: Alignment) -> bool:
    """A fix may leave the finding's own code alone, as one that sorts imports or adds spaces does."""
    first = max(min(edit.location.line or 1 for edit in edits) - 2, 1)
    last = max(edit.location.end_line or edit.location.line or 1 for edit in edits) + 1
    around, now = old[first - 1 : last], alignment.estimate(first)
    if alignment.new[now - 1 : now - 1 + len(around)] == around:
        return False
    to_top = Alignment(old, around, {first: 1})
    local = [replace(edit, location=_moved(edit.location, to_top)) for edit in edits]
    fixed = split_lines(Text("\n".join(around)).edited(local))
    return alignment.new[now - 1 : now - 1 + len(fixed)] == fixed


def _moved(place: _Placed, alignment: Alignment) -> _Placed:
    if place.line is None:
        return place
    line = alignment.estimate(place.line)
    if place.end_line is None:
        return replace(place, line=line)
    end = alignment.survivors.get(place.end_line, 0)
    return replace(place, line=line, end_line=end if end > line else line + place.end_line - place.line)


def _with_columns(finding: Finding, old_line: int, alignment: Alignment) -> Finding:
    """Columns move with the indentation. After any other respacing, the whole line is marked."""
    if not finding.column or not alignment.old or old_line not in alignment.survivors:
        return finding
    before, after = alignment.old[old_line - 1], alignment.new[alignment.survivors[old_line] - 1]
    if before == after:
        return finding
    if before.strip() not in after:
        return replace(finding, column=None, end_column=None)
    shift = after.index(before.strip()) - before.index(before.strip())
    end = finding.end_column and max(finding.end_column + shift, 1)
    return replace(finding, column=max(finding.column + shift, 1), end_column=end)
