"""Find the linter findings that a change caused on lines it did not touch, by linting the base as well."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from revsynth.diff import Change
from revsynth.git import Git
from revsynth.globs import matches
from revsynth.model import Finding, Run
from revsynth.reviewers.linters import Linter
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.workflows.snapshot import overlay
from revsynth.workflows.workbench import Workbench

_SETTINGS_FILES = (
    *("*.toml", "*.cfg", "*.ini", ".*rc", ".*rc.*", "pylintrc", "*.config.*", "*config.json"),
    *(".flake8", ".bandit", ".semgrep", ".semgrep.*"),
)

Claim = tuple[str, str | None, str | None, int | None, str]


def compared_with_base(
    runs: list[Run], linters: Sequence[Linter], bench: Workbench, on_progress: Progress
) -> tuple[list[Run], set[Claim]]:
    """The runs, and the new claims. If a linter fails on the base, its run is partial and all its claims are new."""
    change, base = bench.target.change, bench.target.base
    if change is None or base is None or bench.project.config.filter_mode not in (None, "new"):
        return runs, set()
    doubtful = {run.reviewer: [f for f in run.findings if _is_on_old_line(f, change)] for run in runs}
    files = {
        name: sorted({finding.file or "" for finding in findings}) for name, findings in doubtful.items()
    }
    needed = [linter for linter in linters if doubtful.get(linter.name)]
    before = {run.reviewer: run for run in _Base(bench, change, base).runs(needed, files, on_progress)}
    new = {claim for name, run in before.items() for claim in _lacking_in(run, doubtful[name], change)}
    return [_with_trouble(run, before.get(run.reviewer)) for run in runs], new


def claim_of(finding: Finding) -> Claim:
    """Messages cite line numbers and counts, which shift without the fault changing."""
    return (
        finding.reviewer,
        finding.file,
        finding.rule,
        finding.line,
        re.sub(r"\b\d+\b", "", finding.description),
    )


def _is_on_old_line(finding: Finding, change: Change) -> bool:
    changed = change.get(finding.file or "")
    if not changed or not changed.old_path or not finding.tool or not finding.line or finding.hidden:
        return False
    return not changed.adds(finding.line, finding.end_line or finding.line)


def _lacking_in(before: Run, findings: list[Finding], change: Change) -> Iterator[Claim]:
    old = Counter(map(claim_of, before.findings))
    for finding in findings:
        then = claim_of(replace(finding, line=change[finding.file or ""].old_line(finding.line or 0)))
        old[then] -= 1
        if old[then] < 0:
            yield claim_of(finding)


def _with_trouble(run: Run, before: Run | None) -> Run:
    if before is None or before.status != "failed" or run.status != "ok":
        return run
    reason = f"it could not lint the base, so old findings may show as new: {before.reason}"
    return replace(run, status="partial", reason=reason)


class _Base:
    """The project before the change. Linters' settings stay as they are now, so a new rule finds old faults."""

    def __init__(self, bench: Workbench, change: Change, commit: str) -> None:
        self._bench, self._change, self._commit = bench, change, commit

    def runs(self, linters: list[Linter], files: Mapping[str, list[str]], on_progress: Progress) -> list[Run]:
        bench = self._bench
        keys = {linter.name: self._cache_key(linter, files[linter.name]) for linter in linters}
        known = {name: bench.cache.get(key) for name, key in keys.items()}
        runs = [
            replace(each.blank_run, findings=hit) for each in linters if (hit := known[each.name]) is not None
        ]
        missing = [linter for linter in linters if known[linter.name] is None]
        if not missing:
            return runs
        with overlay(bench.tree, self._sources(missing, files), bench.project.root) as tree:
            jobs = [
                (f"{m.name} on the base", partial(m.review, files[m.name], tree, bench.site)) for m in missing
            ]
            fresh = run_all(jobs, bench.site, on_progress)
        for run in fresh:
            if run.status != "failed":
                bench.cache.put(run.findings, keys[run.reviewer])
        return runs + fresh

    def _sources(self, linters: list[Linter], files: Mapping[str, list[str]]) -> dict[str, bytes]:
        """Old content under the new names and the old, so that findings line up and old imports resolve."""
        read = {path for linter in linters for path in linter.choose(list(self._change), self._bench.tree)}
        paths = {path for path in read if not matches(path, _SETTINGS_FILES)}
        paths.update(*(files[linter.name] for linter in linters))
        old_names = {path: old for path in sorted(paths) if (old := self._change[path].old_path)}
        contents = Git(self._bench.project.root).contents(self._commit, list(old_names.values()))
        return contents | {path: contents[old] for path, old in old_names.items() if old in contents}

    def _cache_key(self, linter: Linter, files: list[str]) -> tuple[object, ...]:
        tree = self._bench.tree
        program, *arguments = linter.command(tree, self._bench.site)
        settings = (
            name for name in sorted({*os.listdir(tree.root), *self._change}) if matches(name, _SETTINGS_FILES)
        )
        # An argument may be the script that does the work.
        inputs = {name: tree.data(name) for name in (*arguments, *settings)}
        origins = [self._change[file].old_path for file in files]
        return linter.name, program, os.stat(program).st_mtime_ns, inputs, self._commit, files, origins
