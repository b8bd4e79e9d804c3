"""Find the linter findings that a change caused on lines it did not touch, by linting the base as well."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from revsynth.model import Finding, Run
from revsynth.reviewers.linters import Linter
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.service.check_state import CheckState
from revsynth.source.diff import Change
from revsynth.source.globs import matches
from revsynth.source.snapshot import overlay
from revsynth.system.git import Git
from revsynth.tools.base.catalog import all_tools

_ANY_SETTINGS = ("*.toml", "*.cfg", "*.ini", ".*rc", ".*rc.*", "*.config.*", "*config.json")

Claim = tuple[str, str | None, str | None, int | None, str]


def compared_with_base(
    runs: list[Run], linters: Sequence[Linter], state: CheckState, on_progress: Progress
) -> tuple[list[Run], set[Claim]]:
    """The runs, and the new claims. If a linter fails on the base, its run is partial and all its claims are new."""
    change, base = state.target.change, state.target.base
    if change is None or base is None or state.project.config.filter_mode not in (None, "new"):
        return runs, set()
    doubtful = {run.reviewer: [f for f in run.findings if _is_on_old_line(f, change)] for run in runs}
    files = {
        name: sorted({finding.file or "" for finding in findings}) for name, findings in doubtful.items()
    }
    needed = [linter for linter in linters if doubtful.get(linter.name)]
    before = {run.reviewer: run for run in _Base(state, change, base).runs(needed, files, on_progress)}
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

    def __init__(self, state: CheckState, change: Change, commit: str) -> None:
        self._state, self._change, self._commit = state, change, commit

    def runs(self, linters: list[Linter], files: Mapping[str, list[str]], on_progress: Progress) -> list[Run]:
        state = self._state
        keys = {linter.name: self._cache_key(linter, files[linter.name]) for linter in linters}
        known = {name: state.cache.get(key) for name, key in keys.items()}
        runs = [
            replace(each.blank_run, findings=hit) for each in linters if (hit := known[each.name]) is not None
        ]
        missing = [linter for linter in linters if known[linter.name] is None]
        if not missing:
            return runs
        with overlay(state.tree, self._sources(missing, files), state.project.root) as tree:
            jobs = [
                (f"{m.name} on the base", partial(m.review, files[m.name], tree, state.runner))
                for m in missing
            ]
            fresh = run_all(jobs, state.runner, on_progress)
        for run in fresh:
            if run.status != "failed":
                state.cache.put(run.findings, keys[run.reviewer])
        return runs + fresh

    def _sources(self, linters: list[Linter], files: Mapping[str, list[str]]) -> dict[str, bytes]:
        """Old content under the new names and the old, so that findings line up and old imports resolve."""
        read = {path for linter in linters for path in linter.choose(list(self._change), self._state.tree)}
        paths = {path for path in read if not matches(path, _settings_files())}
        paths.update(*(files[linter.name] for linter in linters))
        old_names = {path: old for path in sorted(paths) if (old := self._change[path].old_path)}
        contents = Git(self._state.project.root).contents(self._commit, list(old_names.values()))
        return contents | {path: contents[old] for path, old in old_names.items() if old in contents}

    def _cache_key(self, linter: Linter, files: list[str]) -> tuple[object, ...]:
        tree = self._state.tree
        program, *arguments = linter.command(tree, self._state.runner)
        settings = (
            name
            for name in sorted({*os.listdir(tree.root), *self._change})
            if matches(name, _settings_files())
        )
        # An argument may be the script that does the work.
        inputs = {name: tree.data(name) for name in (*arguments, *settings)}
        origins = [self._change[file].old_path for file in files]
        return linter.name, program, os.stat(program).st_mtime_ns, inputs, self._commit, files, origins


def _settings_files() -> list[str]:
    return [*_ANY_SETTINGS, *(name for tool in all_tools() for name in tool.settings_files)]
