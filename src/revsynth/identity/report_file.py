"""One report that the editor shows, and the text that its line numbers refer to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from revsynth.identity.alignment import by_code, by_diff
from revsynth.identity.following import follow
from revsynth.model import Finding, Run
from revsynth.source.edits import code_of, split_lines
from revsynth.source.tree import SourceTree

# Reviewer, engine and file. Such findings are of one age, whereas a report may mix old and new reviews.
_Batch = tuple[str, str, str | None]


@dataclass(frozen=True)
class ReportFile:
    runs: Sequence[Run] = ()
    # The lines that each batch was reviewed on, where they are known.
    reviewed: Mapping[_Batch, Sequence[str]] = field(default_factory=dict)

    def renewed(self, runs: Sequence[Run], tree: SourceTree) -> "ReportFile":
        """The report's next version. Findings that it carries over keep the text that they fit."""
        reviewed = {}
        for run in runs:
            for batch, findings in _batches(run):
                for lines in (tree.lines(batch[2] or ""), self.reviewed.get(batch)):
                    if lines and all(_fits(finding, lines) for finding in findings):
                        reviewed[batch] = lines
                        break
        return ReportFile(runs, reviewed)

    def files(self) -> set[str]:
        return {finding.file for run in self.runs for finding in run.findings if finding.file}

    def anchored(self, tree: SourceTree) -> list[Run]:
        """The runs with their findings where the code is now, less those whose code is gone."""
        return [replace(run, findings=tuple(self._anchored(run, tree))) for run in self.runs]

    def _anchored(self, run: Run, tree: SourceTree) -> Iterator[Finding]:
        for batch, findings in _batches(run):
            file, old = batch[2], self.reviewed.get(batch)
            if file is not None and not tree.has(file):
                continue
            if file is None or not (new := tree.lines(file)) or new == old:
                yield from findings
            else:
                alignment = by_diff(old, new) if old else by_code(_known_code(findings), new)
                yield from filter(None, (follow(finding, alignment) for finding in findings))


def _batches(run: Run) -> Iterator[tuple[_Batch, list[Finding]]]:
    by_file = defaultdict(list)
    for finding in run.findings:
        by_file[finding.file].append(finding)
    return (((run.reviewer, run.engine, file), findings) for file, findings in by_file.items())


def _fits(finding: Finding, lines: Sequence[str]) -> bool:
    if finding.line is None or finding.code is None:
        return True
    return finding.line <= len(lines) and code_of(lines[finding.line - 1]) == finding.code


def _known_code(findings: Sequence[Finding]) -> dict[int, str]:
    edited = {
        edit.location.line: split_lines(edit.before)[0]
        for finding in findings
        for fix in finding.fixes
        for edit in fix.edits
        if edit.before and edit.location.line and edit.location.file == finding.file
    }
    return edited | {finding.line: finding.code for finding in findings if finding.line and finding.code}
