"""One report that the editor shows, and the text that its line numbers refer to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from revsynth.identity.sources import Sources, stands_in
from revsynth.model import Finding, Run
from revsynth.service.editor.following import find_again, follow_edit, has_no_known_code, renamed
from revsynth.source.edits import code_of
from revsynth.source.tree import SourceTree

# This is a reviewer, an engine and a file. Such findings are of one age, whereas a report may mix old and new reviews.
_Batch = tuple[str, str, str | None]


@dataclass(frozen=True)
class ReportFile:
    runs: Sequence[Run] = ()
    # These are the lines that each batch was reviewed on, where they are known.
    reviewed: Mapping[_Batch, Sequence[str]] = field(default_factory=dict)

    def renewed(self, runs: Sequence[Run], sources: Sources) -> "ReportFile":
        """The report's next version. Findings that it carries over keep the text that they fit."""
        earlier = {batch: findings for run in self.runs for batch, findings in _batches(run)}
        reviewed = {}
        for batch, findings in (each for run in runs for each in _batches(run)):
            if batch[2] and _are_in_place(findings, batch[2], sources):
                reviewed[batch] = sources.lines_of(batch[2])
            elif batch in self.reviewed and findings == earlier[batch]:
                reviewed[batch] = self.reviewed[batch]
        return ReportFile(runs, reviewed)

    def files(self) -> set[str]:
        return {finding.file for run in self.runs for finding in run.findings if finding.file}

    def renamed(self, names: Mapping[str, str]) -> "ReportFile":
        """The same report, for files that have these new names."""
        if not names:
            return self
        runs = [
            replace(run, findings=tuple(renamed(each, names) for each in run.findings)) for run in self.runs
        ]
        reviewed = {
            (reviewer, engine, names.get(file or "", file)): lines
            for (reviewer, engine, file), lines in self.reviewed.items()
        }
        return ReportFile(runs, reviewed)

    def anchored(self, tree: SourceTree, sources: Sources) -> tuple[list[Run], list[Run]]:
        """The runs with their findings where the code is now, and the runs with the findings whose code is gone."""
        present, gone = [], []
        for run in self.runs:
            pairs = list(self._anchored(run, tree, sources))
            present.append(replace(run, findings=tuple(now for _, now in pairs if now)))
            gone.append(replace(run, findings=tuple(then for then, now in pairs if not now)))
        return present, gone

    def _anchored(
        self, run: Run, tree: SourceTree, sources: Sources
    ) -> Iterator[tuple[Finding, Finding | None]]:
        for batch, findings in _batches(run):
            file, old = batch[2], self.reviewed.get(batch)
            if file is not None and not tree.has(file):
                yield from ((finding, None) for finding in findings)
            elif file is None or not (new := tree.lines(file)) or new == old:
                yield from zip(findings, findings, strict=True)
            else:
                moved = follow_edit(findings, file, old, new) if old else find_again(findings, file, sources)
                yield from zip(
                    findings, (each and _as_of_today(each, sources) for each in moved), strict=True
                )


def _batches(run: Run) -> Iterator[tuple[_Batch, list[Finding]]]:
    by_file = defaultdict(list)
    for finding in run.findings:
        by_file[finding.file].append(finding)
    return (((run.reviewer, run.engine, file), findings) for file, findings in by_file.items())


def _are_in_place(findings: list[Finding], file: str, sources: Sources) -> bool:
    lines = sources.lines_of(file)
    is_same_code = all(not finding.code or stands_in(lines, finding) for finding in findings if finding.line)
    return is_same_code and find_again(findings, file, sources) == findings


def _as_of_today(finding: Finding, sources: Sources) -> Finding:
    """With today's code it has the id that the next check gives it, and a dismissal records today's line."""
    lines = sources.lines_of(finding.file or "")
    if has_no_known_code(finding):
        return finding
    if finding.code and finding.line and not stands_in(lines, finding) and finding.line <= len(lines):
        finding = replace(finding, code=code_of(lines[finding.line - 1]))
    return sources.recorded(finding)
