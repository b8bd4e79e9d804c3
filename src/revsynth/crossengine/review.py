"""The review report: triage, shown by what the engines agree on."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Literal

from msgspec.structs import replace
from typing_extensions import TypedDict

from revsynth.crossengine.heading import Heading, heading
from revsynth.crossengine.shapes import Context
from revsynth.crossengine.statements import Statement, without_repeats
from revsynth.model import WEIGHTS, Classification, Finding, Issue, Review, Severity
from revsynth.triage.merge import judgements


class ReviewRow(TypedDict):
    """One issue, or one engine's side of a dispute. `engine` is null where several agree."""

    severity: Severity
    confidence: int
    file: str | None
    line: int | None
    issue: str
    recommendation: str | None
    category: str
    classification: Classification
    crossValidated: bool
    severityDispute: bool
    engine: str | None
    engines: list[str]
    fingerprint: str


class ReviewSummary(TypedDict):
    """Counts of rows, and of the findings that settings, comments or the baseline hid."""

    totalFindings: int
    crossValidated: int
    challengedSeverity: int
    claudeOnly: int
    codexOnly: int
    onlyByEngine: dict[str, int]
    hiddenFindings: int


class ReviewReport(Heading):
    mode: Literal["review"]
    findings: list[ReviewRow]
    missingTests: list[str]  # noqa: N815
    summary: ReviewSummary


def review_report(review: Review, context: Context, unnamed: Collection[str] = ()) -> ReviewReport:
    """`unnamed` are the reviewers whose name is only that of their file."""
    rows = [_row(side, unnamed) for issue in review.issues for side in _sides(issue)]
    alone = Counter(row["engine"] or "" for row in rows if row["classification"] == "COMPLEMENT")
    tests = [Statement(run.engine, test) for run in review.runs for test in run.missing_tests]
    return {
        "mode": "review",
        **heading(review.runs, context),
        "findings": rows,
        "missingTests": [text for text, _ in without_repeats(tests)],
        "summary": {
            "totalFindings": len(rows),
            "crossValidated": sum(row["crossValidated"] for row in rows),
            "challengedSeverity": sum(row["severityDispute"] for row in rows),
            "claudeOnly": alone["claude"],
            "codexOnly": alone["codex"],
            "onlyByEngine": dict(sorted(alone.items())),
            "hiddenFindings": sum(len(issue.members) for issue in review.hidden),
        },
    }


def _sides(issue: Issue) -> list[Issue]:
    if issue.classification != "CHALLENGE":
        return [issue]
    return sorted(_by_engine(issue), key=lambda side: (-WEIGHTS[side.severity], side.engines))


def _by_engine(issue: Issue) -> Iterator[Issue]:
    judged = judgements(issue.members)
    for engine in issue.engines:
        members = tuple(member for member in issue.members if member.engine == engine)
        severity = judged.get(engine, members[0].severity)
        yield replace(issue, members=members, severity=severity, confidence=members[0].confidence)


def _row(issue: Issue, unnamed: Collection[str]) -> ReviewRow:
    title, description = issue.title, issue.description
    return {
        "severity": issue.severity,
        "confidence": round(issue.confidence * 100),
        "file": issue.file,
        "line": issue.line,
        "issue": f"{title}: {description}" if title and title not in description else description,
        "recommendation": issue.advice,
        "category": next((member.category for member in issue.members if member.category), issue.nature),
        "classification": issue.classification,
        "crossValidated": issue.classification == "AGREE",
        "severityDispute": issue.classification == "CHALLENGE",
        "engine": issue.engines[0] if len(issue.engines) == 1 else None,
        "engines": sorted({_speaker(member, unnamed) for member in issue.members}),
        "fingerprint": issue.fingerprint,
    }


def _speaker(finding: Finding, unnamed: Collection[str]) -> str:
    if finding.reviewer in unnamed or finding.reviewer.lower() == finding.engine:
        return finding.engine
    return f"{finding.engine}-{finding.reviewer.removeprefix(f'{finding.engine}-')}"
