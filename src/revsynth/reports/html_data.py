"""What the HTML report's script is given. Empty fields are left out, and each source line is there once."""

from collections import defaultdict
from collections.abc import Iterable

from revsynth.model import Finding, Issue, Location, Review
from revsynth.reports import wording
from revsynth.reports.excerpts import CAVEATS, Excerpts, Freshness, excerpted
from revsynth.reports.overlap import Overlap
from revsynth.reports.suggestion import Suggestion, suggestion_for
from revsynth.reports.wording import one_line, printable
from revsynth.source.tree import SourceTree
from revsynth.system.values import Json, as_url

_CONTEXT = 2
_MOST_MARKED_LINES = 8
_LONGEST_LINE = 240


def page_data(review: Review, overlap: Overlap, tree: SourceTree) -> Json:
    sources: dict[str, dict[int, str]] = defaultdict(dict)
    entries, excerpts = [], Excerpts(review, tree)
    for issue in (*review.issues, *review.hidden):
        finding = excerpted(issue)
        freshness = excerpts.freshness(finding)
        around = _lines_around(finding, tree) if freshness == "current" else range(0)
        for number in around:
            line = tree.lines(finding.file or "")[number - 1]
            shortened = line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"
            sources[printable(finding.file or "")][number] = printable(shortened)
        # A stale report's fix would be shown on unrelated code.
        has_fix = freshness != "stale" and any(member.fixes for member in issue.members)
        fix = suggestion_for([issue], tree) if has_fix else None
        entries.append(_entry(issue, fix, overlap) | _excerpt(finding, around, freshness))
    return {
        "reviewers": [one_line(reviewer.name) for reviewer in overlap.reviewers],
        "reasons": wording.HIDDEN_REASONS,
        "caveats": CAVEATS,
        "entries": entries,
        # These are pairs, since a file may be called `__proto__`.
        "sources": list(sources.items()),
    }


def _lines_around(finding: Finding, tree: SourceTree) -> range:
    lines = tree.lines(finding.file) if finding.file else ()
    length = len(lines) - (not lines or not lines[-1])
    if not finding.line or finding.line > length:
        return range(0)
    last = min(finding.end_line or finding.line, finding.line + _MOST_MARKED_LINES - 1)
    return range(max(finding.line - _CONTEXT, 1), min(last + _CONTEXT, length) + 1)


def _excerpt(finding: Finding, around: range, freshness: Freshness) -> Json:
    return _filled(
        file=finding.file,
        line=finding.line,
        endLine=finding.end_line,
        excerpt=[around[0], around[-1]] if around else None,
        code=None if around or freshness == "stale" else finding.code,
        caveat=None if freshness == "current" else freshness,
    )


def _entry(issue: Issue, fix: Suggestion | None, overlap: Overlap) -> Json:
    return _filled(
        id=issue.fingerprint,
        severity=issue.severity,
        confidence=f"{issue.confidence:.0%}",
        priority=f"{issue.priority:g}",
        classification=issue.classification,
        nature=issue.nature,
        hidden=issue.hidden,
        whyHidden=issue.why_hidden and wording.why_hidden(issue),
        where=" ".join(filter(None, (wording.where(issue), wording.in_notebook(issue.lead)))),
        elsewhere=list(map(one_line, wording.other_places(issue))),
        dependency=wording.dependency(issue),
        headline=one_line(issue.title or wording.gist(issue), 300) or "(no text)",
        dispute=wording.dispute(issue),
        fix=fix and {"line": fix.first, "old": fix.old, "new": fix.new},
        finders=overlap.finders(issue),
        members=[_member(member, issue, overlap) for member in issue.members],
    )


def _member(finding: Finding, issue: Issue, overlap: Overlap) -> Json:
    return {"reviewer": overlap.index_of(finding)} | _filled(
        rule=finding.rule,
        severity=finding.judgement or finding.severity,
        confidence=f"{finding.confidence:.0%}",
        id=finding.id,
        # The file is only named where it is not the issue's own.
        place=wording.where(finding)
        if finding.file != issue.file
        else finding.line and f"line {finding.line}",
        outdated=finding.is_outdated,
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
        url=as_url(finding.url),
        links=list(dict.fromkeys(filter(None, map(as_url, (finding.help_url, *finding.references))))),
    )


def _places(places: Iterable[Location]) -> list[str]:
    return [one_line(f"{wording.where(place)} {place.message or ''}") for place in places]


def _filled(**fields: object) -> Json:
    return {key: printable(v) if isinstance(v, str) else v for key, v in fields.items() if v}
