"""What the HTML report's script is given. Empty fields are left out, and each source line is there once."""

from collections import defaultdict
from collections.abc import Iterable

from revsynth.model import Finding, Issue, Location, Review
from revsynth.reports import wording
from revsynth.reports.overlap import Overlap
from revsynth.reports.suggestion import suggestion_for
from revsynth.reports.wording import one_line, printable
from revsynth.source.edits import code_of
from revsynth.source.tree import SourceTree
from revsynth.system.values import Json, as_url

_CONTEXT = 2
_MOST_MARKED_LINES = 8
_LONGEST_LINE = 240


def page_data(review: Review, overlap: Overlap, tree: SourceTree) -> Json:
    sources: dict[str, dict[int, str]] = defaultdict(dict)
    entries = []
    for issue in (*review.issues, *review.hidden):
        excerpt = _excerpt(issue.lead, tree)
        entries.append(_entry(issue, excerpt, overlap, tree))
        for number in excerpt:
            line = tree.lines(issue.file or "")[number - 1]
            shortened = line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"
            sources[printable(issue.file or "")][number] = printable(shortened)
    return {
        "reviewers": [one_line(reviewer.name) for reviewer in overlap.reviewers],
        "reasons": wording.HIDDEN_REASONS,
        "entries": entries,
        # Pairs, since a file may be called `__proto__`.
        "sources": list(sources.items()),
    }


def _excerpt(finding: Finding, tree: SourceTree) -> range:
    """The lines around a finding; none if the file is gone or no longer reads as it was reviewed."""
    lines = tree.lines(finding.file) if finding.file else ()
    length = len(lines) - (not lines or not lines[-1])
    if not finding.line or finding.line > length or code_of(lines[finding.line - 1]) != (finding.code or ""):
        return range(0)
    last = min(finding.end_line or finding.line, finding.line + _MOST_MARKED_LINES - 1)
    return range(max(finding.line - _CONTEXT, 1), min(last + _CONTEXT, length) + 1)


def _entry(issue: Issue, excerpt: range, overlap: Overlap, tree: SourceTree) -> Json:
    lead = issue.lead
    fix = suggestion_for([issue], tree) if any(member.fixes for member in issue.members) else None
    return _filled(
        id=issue.fingerprint,
        severity=issue.severity,
        confidence=f"{issue.confidence:.0%}",
        priority=f"{issue.priority:g}",
        classification=issue.classification,
        nature=issue.nature,
        hidden=issue.hidden,
        whyHidden=issue.why_hidden and wording.why_hidden(issue),
        where=wording.where(issue),
        file=lead.file,
        line=lead.line,
        endLine=lead.end_line,
        excerpt=[excerpt[0], excerpt[-1]] if excerpt else None,
        code=None if excerpt else lead.code,
        headline=one_line(issue.title or issue.description, 300) or "(no text)",
        dispute=wording.dispute(issue),
        fix=fix and {"line": fix.first, "old": fix.old, "new": fix.new},
        finders=overlap.finders(issue),
        members=[_member(member, overlap) for member in issue.members],
    )


def _member(finding: Finding, overlap: Overlap) -> Json:
    return {"reviewer": overlap.index_of(finding)} | _filled(
        rule=finding.rule,
        severity=finding.judgement or finding.severity,
        confidence=f"{finding.confidence:.0%}",
        line=finding.line,
        title=finding.title,
        description=finding.description,
        impact=finding.impact or finding.performance_impact,
        advice=finding.advice or next((fix.description for fix in finding.fixes), None),
        fixCode=finding.fix_code,
        attack=finding.attack_example,
        cwes=finding.cwes,
        related=_places(finding.related),
        flow=_places(finding.flows[0] if finding.flows else ()),
        # Stored findings come from files that anyone may have edited.
        links=list(dict.fromkeys(filter(None, map(as_url, (finding.help_url, *finding.references))))),
    )


def _places(places: Iterable[Location]) -> list[str]:
    return [one_line(f"{p.file}{f':{p.line}' if p.line else ''} {p.message or ''}") for p in places]


def _filled(**fields: object) -> Json:
    return {key: printable(v) if isinstance(v, str) else v for key, v in fields.items() if v}
