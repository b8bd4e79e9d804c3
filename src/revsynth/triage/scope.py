"""Which issues belong to a change."""

from revsynth.model import FilterMode, Finding, Issue
from revsynth.source.diff import Change


def in_scope(issue: Issue, change: Change, mode: FilterMode) -> bool:
    """`new` is read as `added`: what the base did not have takes a second review to find out."""
    return mode == "all" or any(_touches(member, change, mode) for member in issue.members)


def _touches(finding: Finding, change: Change, mode: FilterMode) -> bool:
    if finding.file is None:
        return True
    changed = change.get(finding.file)
    if changed is None or changed.is_deleted:
        return False
    if mode == "file" or finding.line is None:
        return True
    last = finding.end_line or finding.line
    return changed.shows(finding.line, last) if mode == "context" else changed.adds(finding.line, last)
