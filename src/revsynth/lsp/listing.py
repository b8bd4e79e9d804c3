"""The answer to `revsynth/findings`: one ranked list, which diagnostics cannot express."""

import heapq

from revsynth.lsp.diagnostics import flagged_by, headline
from revsynth.lsp.ranges import issue_range
from revsynth.lsp.workspace import Shown, Workspace
from revsynth.reports.wording import dispute, hidden_tally, one_line
from revsynth.service.editor.buffer import rank
from revsynth.system.values import Json

REQUEST = "revsynth/findings"
# Sent, without parameters, to an editor that has made the request.
CHANGED = "revsynth/findingsChanged"

_MOST_LISTED = 2000


def listing(workspace: Workspace) -> Json:
    shown = [each for path in workspace.paths() for each in workspace.shown(path)]
    first = heapq.nsmallest(_MOST_LISTED, shown, key=lambda each: rank(each.saved))
    return {
        "findings": [_entry(each, workspace) for each in first],
        "total": len(shown),
        "reviewed": any(snapshot.review.runs for snapshot in workspace.snapshots()),
        "problems": _problems(workspace),
        "hidden": _hidden(workspace),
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
    }


def _problems(workspace: Workspace) -> list[str]:
    """Why the list may be incomplete."""
    problems: list[str] = []
    for snapshot in workspace.snapshots():
        problems += snapshot.errors
        for run in snapshot.review.runs:
            reason = one_line(run.reason or "no reason given", 300)
            if run.status != "ok" and not any(reason in error for error in snapshot.errors):
                problems.append(f"{run.reviewer}: {run.status}: {reason}")
    return list(dict.fromkeys(map(one_line, problems)))


def _hidden(workspace: Workspace) -> str:
    parts = []
    for snapshot in workspace.snapshots():
        parts.append(hidden_tally(snapshot.review))
        if snapshot.outdated:
            parts.append(f"{snapshot.outdated:,} about code that is gone")
    return ", ".join(dict.fromkeys(filter(None, parts)))
