"""Find the linter findings that a change caused on lines it did not touch, by linting the base as well."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from revsynth.diff import Change, FileChange
from revsynth.git import Git
from revsynth.model import Finding, Run
from revsynth.reviewers.linters import Linter
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.reviewers.site import Site, matches
from revsynth.store.cache import Cache
from revsynth.tree import SourceTree
from revsynth.workflows.snapshot import overlay

_SETTINGS_FILES = (
    "*.toml",
    "*.cfg",
    "*.ini",
    "*rc",
    "*rc.*",
    "*config.*",
    ".flake8",
    ".bandit",
    ".semgrep.*",
)

Claim = tuple[str, str | None, str | None, int | None, str]


@dataclass(frozen=True)
class Comparison:
    root: Path
    # The version under review.
    tree: SourceTree
    change: Change
    base: str
    site: Site
    cache: Cache

    def new_claims(
        self, linters: Sequence[Linter], runs: Sequence[Run], on_progress: Progress
    ) -> tuple[set[Claim], dict[str, str]]:
        """The new findings, and by reviewer why the base could not be linted. All its findings are then new."""
        doubtful = {run.reviewer: list(filter(self._is_on_old_line, run.findings)) for run in runs}
        needed = [linter for linter in linters if doubtful.get(linter.name)]
        files = {linter.name: sorted({f.file for f in doubtful[linter.name] if f.file}) for linter in needed}
        new: set[Claim] = set()
        troubles = {}
        for run in self._base_runs(needed, files, on_progress) if needed else ():
            if run.status == "failed":
                troubles[run.reviewer] = (
                    f"it could not lint the base, so old findings may show as new: {run.reason}"
                )
            old = Counter(claim_of(finding) for finding in run.findings)
            for finding in doubtful[run.reviewer]:
                then = claim_of(
                    replace(finding, line=_old_line(self.change[finding.file or ""], finding.line or 0))
                )
                old[then] -= 1
                if old[then] < 0:
                    new.add(claim_of(finding))
        return new, troubles

    def _is_on_old_line(self, finding: Finding) -> bool:
        changed = self.change.get(finding.file or "")
        if not changed or not changed.old_path or not finding.tool or not finding.line or finding.hidden:
            return False
        return not changed.adds(finding.line, finding.end_line or finding.line)

    def _base_runs(
        self, linters: list[Linter], files: Mapping[str, list[str]], on_progress: Progress
    ) -> list[Run]:
        # Only what the linters read goes back in time: their settings stay, so a newly enabled rule finds old faults.
        sources = {path for linter in linters for path in linter.choose(list(self.change), self.tree)}
        sources = {path for path in sources if not matches(path, _SETTINGS_FILES)}.union(*files.values())
        settings = self._settings()
        keys = {
            linter.name: (self._identity(linter), self.base, settings, files[linter.name])
            for linter in linters
        }
        known = {linter.name: self.cache.get(keys[linter.name]) for linter in linters}
        runs = [
            replace(each.blank_run, findings=hit) for each in linters if (hit := known[each.name]) is not None
        ]
        if missing := [linter for linter in linters if known[linter.name] is None]:
            with overlay(self.tree, self._as_in_base(sources), self.root) as base_tree:
                jobs = [
                    (f"{each.name} on the base", partial(each.review, files[each.name], base_tree, self.site))
                    for each in missing
                ]
                for run in run_all(jobs, self.site, on_progress):
                    runs.append(run)
                    if run.status != "failed":
                        self.cache.put(run.findings, keys[run.reviewer])
        return runs

    def _as_in_base(self, paths: set[str]) -> dict[str, bytes]:
        """Under their new names and their old, so that findings line up and old imports resolve."""
        old_names = {path: old for path in sorted(paths) if (old := self.change[path].old_path)}
        contents = Git(self.root).contents(self.base, list(old_names.values()))
        return contents | {path: contents[old] for path, old in old_names.items() if old in contents}

    def _identity(self, linter: Linter) -> tuple[object, ...]:
        command = linter.command(self.tree, self.site)
        return (
            linter.name,
            command,
            os.stat(command[0]).st_mtime_ns,
            [self.tree.data(word) for word in command[1:]],
        )

    def _settings(self) -> dict[str, bytes | None]:
        names = sorted({*os.listdir(self.tree.root), *self.change})
        return {name: self.tree.data(name) for name in names if matches(name, _SETTINGS_FILES)}


def claim_of(finding: Finding) -> Claim:
    """Messages cite line numbers and counts, which shift without the fault changing."""
    return (
        finding.reviewer,
        finding.file,
        finding.rule,
        finding.line,
        re.sub(r"\b\d+\b", "", finding.description),
    )


def _old_line(change: FileChange, line: int) -> int:
    """Where a line that the change did not add was before it."""
    shift = 0
    for hunk in change.hunks:
        for number, text in hunk.numbered():
            if number <= line:
                shift += {"-": 1, "+": -1}.get(text[0], 0)
    return line + shift
