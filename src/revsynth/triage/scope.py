"""Which issues belong to a change."""

from revsynth.model import FilterMode, Finding, Issue
from revsynth.source.diff import Change


def in_scope(issue: Issue, change: Change, mode: FilterMode) -> bool:
    """`new` is read as `added`: what the base did not have takes a second review to find out."""
    return mode == "all" or any(_touches(member, change, mode) for member in issue.members)


def why_not_new(issue: Issue, change: Change) -> str | None:
    """For an issue whose linters' findings were compared with the base. None means that it is new."""
    if any(member.tool for member in issue.members):
        return why_old(issue)
    return (
        None if in_scope(issue, change, "added") else "a model's finding only counts on a line that was added"
    )


def why_old(issue: Issue) -> str | None:
    """It is only old if every linter that raised it did so on the base too."""
    reasons = [member.why_old for member in issue.members if member.tool]
    return f"the base had it too: {reasons[0]}" if reasons and all(reasons) else None


def _touches(finding: Finding, change: Change, mode: FilterMode) -> bool:
    if finding.file is None:
        return True
    changed = change.get(finding.file)
    if changed is None or changed.is_deleted:
        return False
    # Scanners put an advisory on the first line of a lock file, or on one that the change has left alone.
    if mode == "file" or finding.line is None or finding.advisories:
        return True
    last = finding.end_line or finding.line
    return changed.shows(finding.line, last) if mode == "context" else changed.adds(finding.line, last)
