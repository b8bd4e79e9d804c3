"""The answer to `revsynth/findings`: one ranked list, which diagnostics cannot express."""

import heapq
from collections import Counter

from revsynth.lsp.diagnostics import flagged_by, headline, is_outdated
from revsynth.lsp.ranges import issue_range
from revsynth.lsp.workspace import Shown, Workspace
from revsynth.reports.wording import dispute, one_line, reason_tally
from revsynth.service.editor.buffer import rank
from revsynth.system.values import Json

REQUEST = "revsynth/findings"
# Sent, without parameters, to an editor that has made the request.
CHANGED = "revsynth/findingsChanged"

_MOST_LISTED = 2000


def listing(workspace: Workspace) -> Json:
    snapshots = workspace.snapshots()
    shown = [each for path in workspace.paths() for each in workspace.shown(path)]
    first = heapq.nsmallest(_MOST_LISTED, shown, key=lambda each: rank(each.saved))
    return {
        "findings": [_entry(each, workspace) for each in first],
        "total": len(shown),
        "reviewed": any(snapshot.review.runs for snapshot in snapshots),
        "problems": list(
            dict.fromkeys(one_line(each) for snapshot in snapshots for each in snapshot.problems)
        ),
        "hidden": _not_shown(workspace),
    }


def _entry(shown: Shown, workspace: Workspace) -> Json:
    issue = shown.issue
    return {
        "id": issue.fingerprint,
        "uri": shown.document.uri,
        "range": issue_range(issue, shown.document.lines, workspace.unit),
        "scope": "project" if issue.file is None else "file" if issue.line is None else "line",
        "title": headline(issue),
        "severity": issue.severity,
        "confidence": issue.confidence,
        "flaggedBy": flagged_by(issue),
        "dispute": dispute(issue),
        "outdated": is_outdated(issue),
    }


def _not_shown(workspace: Workspace) -> str:
    """Folders of one repository know the same issues, and each is counted once."""
    snapshots = workspace.snapshots()
    hidden = {(path, issue.fingerprint): issue.hidden for each in snapshots for path, issue in each.hidden}
    elsewhere = {
        (path, issue.fingerprint)
        for each in snapshots
        for path, issue in each.elsewhere
        if not workspace.folder_of(path)
    }
    gone = sum(each.gone for each in snapshots)
    parts = [
        reason_tally(Counter(filter(None, hidden.values()))),
        f"{gone:,} about code that is gone" if gone else "",
        f"{len(elsewhere):,} outside the open folder" if elsewhere else "",
    ]
    return ", ".join(filter(None, parts))
