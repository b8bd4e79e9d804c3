"""`--format curated`: the comments that a review would make, and every finding left out."""

from collections import Counter
from collections.abc import Callable
from typing import Literal, get_args

from typing_extensions import TypedDict

from revsynth.model import Finding, Review, Severity
from revsynth.pull_request import comment_parts as parts
from revsynth.pull_request.curation import Comment, Curation, CurationContext, DiscardReason, curate
from revsynth.reports.json_report import RunEntry, to_json
from revsynth.reports.view import View
from revsynth.reports.wording import count, where

FORMAT_VERSION = 1

Grade = Literal["critical", "important", "suggestion", "question"]
_GRADES: dict[Severity, Grade] = {
    "critical": "critical",
    "high": "important",
    "medium": "suggestion",
    "low": "question",
}


class FinalFinding(TypedDict):
    """One comment. It is merged if it stands for more than one finding."""

    action: Literal["keep", "merge"]
    fingerprint: str
    file: str | None
    line_start: int | None
    line_end: int | None
    severity: Grade
    confidence: int
    category: str
    title: str
    is_merged: bool
    agent: str
    agents: list[str]
    original_finding_count: int
    resolution_reason: Literal["independent_issues"] | None
    issue: str
    why_it_matters: str | None
    fix: str | None
    fix_code: str | None
    fix_code_language: str | None
    learning: str | None
    references: list[str]
    attack_example: str | None
    attack_example_language: str | None
    performance_impact: str | None
    also_in: list[str]


class DiscardedFinding(TypedDict):
    title: str
    reason: DiscardReason
    detail: str
    agent: str
    fingerprint: str
    file: str | None
    line: int | None


class Metadata(TypedDict):
    """total_raw_findings = kept + merged + discarded, where `merged` joined another finding's comment."""

    total_raw_findings: int
    kept: int
    merged: int
    discarded: int
    discard_reasons: dict[DiscardReason, int]
    summary: str
    curator: str | None
    runs: list[RunEntry]


class CuratedReport(TypedDict):
    """The output of `revsynth merge --format curated`."""

    version: int
    final_findings: list[FinalFinding]
    discarded_findings: list[DiscardedFinding]
    metadata: Metadata


def render(review: Review, view: View) -> str:
    return to_json(report_of(curate(review, CurationContext(view.config.accepted_patterns)), review))


def report_of(curation: Curation, review: Review) -> CuratedReport:
    final = [_final(comment) for comment in curation.comments]
    discarded: list[DiscardedFinding] = [
        {
            "title": member.title or parts.headline(discard.issue),
            "reason": discard.reason,
            "detail": parts.why(discard),
            "agent": member.reviewer,
            "fingerprint": discard.issue.fingerprint,
            "file": member.file,
            "line": member.line,
        }
        for discard in curation.discards
        for member in discard.issue.members
    ]
    reasons = Counter(entry["reason"] for entry in discarded)
    merged = sum(entry["original_finding_count"] - 1 for entry in final)
    total = len(final) + merged + len(discarded)
    return {
        "version": FORMAT_VERSION,
        "final_findings": final,
        "discarded_findings": discarded,
        "metadata": {
            "total_raw_findings": total,
            "kept": len(final),
            "merged": merged,
            "discarded": len(discarded),
            "discard_reasons": {reason: reasons[reason] for reason in get_args(DiscardReason)},
            "summary": f"{count(total, 'finding')} became {count(len(final), 'comment')}: "
            f"{merged:,} merged, {len(discarded):,} discarded.",
            "curator": curation.curator,
            "runs": [
                RunEntry(reviewer=run.reviewer, engine=run.engine, status=run.status, reason=run.reason)
                for run in review.runs
            ],
        },
    }


def _final(comment: Comment) -> FinalFinding:
    def joined(part: Callable[[Finding], str | None]) -> str | None:
        return "\n\n".join(parts.texts(comment, part)) or None

    issue, members = comment.lead, parts.members(comment)
    fix = next(iter(parts.fullest(comment, lambda m: m.fix_code)), issue.lead)
    attack = next(iter(parts.fullest(comment, lambda m: m.attack_example)), issue.lead)
    return {
        "action": "merge" if len(members) > 1 else "keep",
        "fingerprint": issue.fingerprint,
        "file": issue.file,
        "line_start": issue.line,
        "line_end": issue.lead.end_line or issue.line,
        "severity": _GRADES[issue.severity],
        "confidence": round(issue.confidence * 100),
        "category": issue.lead.category or issue.topic or issue.nature,
        "title": parts.title(comment),
        "is_merged": len(members) > 1,
        "agent": issue.lead.reviewer,
        "agents": list(dict.fromkeys(member.reviewer for member in members)),
        "original_finding_count": len(members),
        "resolution_reason": "independent_issues" if comment.has_outranked else None,
        "issue": joined(lambda m: m.description) or "",
        "why_it_matters": joined(lambda m: m.impact),
        "fix": "\n\n".join(parts.advice(comment)) or None,
        "fix_code": fix.fix_code,
        "fix_code_language": fix.fix_code_language,
        "learning": joined(lambda m: m.learning),
        "references": parts.references(comment),
        "attack_example": attack.attack_example,
        "attack_example_language": attack.attack_example_language,
        "performance_impact": joined(lambda m: m.performance_impact),
        "also_in": [where(other) for other in comment.elsewhere],
    }
