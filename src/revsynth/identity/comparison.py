"""Compare what one linter found in two versions of a project."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from revsynth.identity.line_map import LineMap, unchanged_lines, undisturbed_lines
from revsynth.identity.sources import Sources
from revsynth.matching.subject import Subjects
from revsynth.model import Finding, Issue
from revsynth.tools.rules.book import RuleBook


class Comparison:
    def __init__(self, sources: Sources, old_sources: Sources, names_now: Mapping[str, str]) -> None:
        """`names_now` maps each changed file's old name to its present one."""
        self._sources, self._old_sources, self._names_now = sources, old_sources, names_now
        self._diff = cache(self._diff_of)

    def old_findings(self, findings: Sequence[Finding], before: Sequence[Finding]) -> dict[int, str]:
        """The position of each finding that was among those `before`, with how it was recognised."""
        # Equal findings pair off in their order. What the base suppressed is new if it shows now.
        old = sorted((finding for finding in before if not finding.hidden), key=_position)
        new = sorted(
            (n for n, each in enumerate(findings) if not each.hidden), key=lambda n: _position(findings[n])
        )

        # Most findings lie far from any change, and need no outline of the old file.
        undisturbed = cache(lambda file: undisturbed_lines(self._diff(file)))
        waiting: dict[object, list[Finding]] = defaultdict(list)
        for finding in old:
            file = finding.file or ""
            line = undisturbed(file).get(finding.line or 0) if file in self._names_now else finding.line
            # A scanner puts every advisory on one line, in the same words.
            line = None if finding.advisories else line
            waiting[
                line and (self._names_now.get(file, file), line, finding.column, finding.description)
            ].append(finding)
        reasons = {}
        for n in new:
            if equal := waiting.get(
                (findings[n].file, findings[n].line, findings[n].column, findings[n].description)
            ):
                equal.pop()
                reasons[n] = "its line is unchanged"

        new = [n for n in new if n not in reasons]
        old = sorted((finding for each in waiting.values() for finding in each), key=_position)
        found = self._recognised([findings[n] for n in new], old) if new and old else {}
        return reasons | {new[position]: reason for position, reason in found.items()}

    def _recognised(self, new: Sequence[Finding], old: Sequence[Finding]) -> dict[int, str]:
        from revsynth.identity.recognition import Past, memo_of, recognise

        subjects = Subjects(RuleBook())

        def alone(finding: Finding) -> Issue:
            topic, nature = subjects.of((finding,))
            return Issue((finding,), finding.severity, finding.confidence, "COMPLEMENT", nature, topic, "")

        memos = [memo_of(alone(finding), self._old_sources) for finding in old]
        memos = [
            replace(memo, file=memo.file and self._names_now.get(memo.file, memo.file)) for memo in memos
        ]
        lines_now = {
            n: now
            for n, finding in enumerate(old)
            if finding.line and (now := self._diff(finding.file or "").survivors.get(finding.line))
        }
        past = Past(is_complete=True, lines_now=lines_now, has_same_words=True)
        found = recognise(list(map(alone, new)), memos, self._sources, past)
        return {position: match.reason for position, match in found.items()}

    def _diff_of(self, file: str) -> LineMap:
        return unchanged_lines(
            self._old_sources.lines_of(file), self._sources.lines_of(self._names_now.get(file, file))
        )


def _position(finding: Finding) -> tuple[str, int, int, int]:
    return finding.file or "", finding.cell or 0, finding.line or finding.cell_line or 0, finding.column or 0
