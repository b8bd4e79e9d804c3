"""Compare what one linter found in two versions of a project."""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from revsynth.identity.line_map import unchanged_lines
from revsynth.identity.recognition import Past, memo_of, recognise
from revsynth.identity.sources import Sources
from revsynth.matching.subject import Subjects
from revsynth.model import Finding, Issue
from revsynth.tools.rules.book import RuleBook


def old_findings(
    findings: Sequence[Finding],
    sources: Sources,
    before: Sequence[Finding],
    old_sources: Sources,
    names_now: Mapping[str, str],
) -> dict[int, str]:
    """The position of each finding that was among those `before`, with how it was recognised."""
    subjects = Subjects(RuleBook())

    def alone(finding: Finding) -> Issue:
        topic, nature = subjects.of((finding,))
        return Issue((finding,), finding.severity, finding.confidence, "COMPLEMENT", nature, topic, "")

    @cache
    def survivors(file: str) -> Mapping[int, int]:
        now = sources.outline(names_now.get(file, file))
        return unchanged_lines(old_sources.outline(file).lines, now.lines).survivors

    # Equal findings pair off in their order. What the base suppressed is new if it shows now.
    old = sorted((finding for finding in before if not finding.hidden), key=_position)
    new = sorted(
        (n for n, finding in enumerate(findings) if not finding.hidden), key=lambda n: _position(findings[n])
    )
    memos = [memo_of(alone(finding), old_sources) for finding in old]
    memos = [replace(memo, file=memo.file and names_now.get(memo.file, memo.file)) for memo in memos]
    lines_now = {
        n: now
        for n, finding in enumerate(old)
        if (line := old_sources.line_of(finding)) and (now := survivors(finding.file).get(line))
    }
    past = Past(is_complete=True, lines_now=lines_now, has_same_words=True)
    found = recognise([alone(findings[n]) for n in new], memos, sources, past)
    return {new[n]: match.reason for n, match in found.items()}


def _position(finding: Finding) -> tuple[str, int, int, int]:
    return finding.file or "", finding.cell or 0, finding.line or finding.cell_line or 0, finding.column or 0
