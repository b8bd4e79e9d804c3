"""Lint the project as it was before a change, to learn which findings it already had."""

import os
import posixpath
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from revsynth.model import Run
from revsynth.reviewers.linters import Linter, folders_around
from revsynth.reviewers.linting import lint, prepare
from revsynth.reviewers.parallel import Job, Progress, run_all
from revsynth.reviewers.units import Unit, bearing_on, unit_finder, units_for, whole_units
from revsynth.service.check_state import CheckState
from revsynth.source.diff import Change
from revsynth.source.globs import matches
from revsynth.source.snapshot import Replaced, parents_of
from revsynth.source.version import Version, open_version
from revsynth.system.git import Git
from revsynth.tools.base.catalog import all_tools

# A linter's settings may extend a file of any name, and a command of the user's own declares none.
_ANY_SETTINGS = ("*.toml", "*.cfg", "*.ini", ".*rc", ".*rc.*", "*.config.*", "*config.json")


def lint_base(
    commit: str,
    change: Change,
    wanted: Mapping[str, Sequence[str]],
    linters: Sequence[Linter],
    state: CheckState,
    on_progress: Progress,
) -> list[Run]:
    """One run for each linter that `wanted` names, with findings at the paths and lines of `commit`.

    `change` leads from `commit` to the version under review. `wanted` gives each linter's files by their names
    in `commit`. A whole-project tool lints the units that hold them or, given none, those that the change touches.
    Linters' settings stay as they are now, so that a newly enabled rule does not make old faults new.
    """
    linters = [linter for linter in linters if linter.name in wanted]
    kept = _kept_settings(change, {file for files in wanted.values() for file in files}, linters, state)
    keys = {each.name: _cache_key(each, wanted[each.name], commit, kept, state) for each in linters}
    runs = {
        linter.name: replace(linter.blank_run, findings=findings)
        for linter in linters
        if (findings := state.cache.get(keys[linter.name])) is not None
    }
    if missing := [linter for linter in linters if linter.name not in runs]:
        replaced = {**state.version.replaced, **_reverted(commit, change, kept, state)}
        is_lasting = any(linter.keeps_cache for linter in missing) and not state.request.is_untrusted
        with open_version(state.project.tree, replaced, "base", is_lasting=is_lasting) as base:
            jobs = [_job(linter, wanted[linter.name], base, state) for linter in missing]
            fresh = run_all(jobs, state.runner, on_progress)
        for run in fresh:
            # What it found in today's settings files says nothing of the base.
            runs[run.reviewer] = replace(run, findings=tuple(f for f in run.findings if f.file not in kept))
            if run.status == "ok":
                state.cache.put(runs[run.reviewer].findings, keys[run.reviewer])
    return [runs[linter.name] for linter in linters]


def _job(linter: Linter, files: Sequence[str], base: Version, state: CheckState) -> Job:
    units = _units(linter, files, base, state)
    prepare(linter, units, base)
    return f"{linter.name} on the base", partial(lint, linter, units, base, state.runner)


def _units(linter: Linter, files: Sequence[str], base: Version, state: CheckState) -> list[Unit]:
    if not linter.tool.is_whole_project:
        return units_for(linter, list(filter(base.has, files)), (), base, state.runner)
    folder_of = unit_finder(linter, base.tree)
    holding = set(map(folder_of, files))
    touched = set(map(folder_of, bearing_on(linter, state.touched, base.tree)))
    # A finding outside the touched units was reached from one of them, by an import.
    folders = holding if holding and holding <= touched else holding | touched
    return whole_units(
        linter, {each for each in folders if linter.can_run(each, base.tree, state.runner)}, base
    )


def _kept_settings(
    change: Change, wanted: set[str], linters: Sequence[Linter], state: CheckState
) -> set[str]:
    """The changed files that stay as they are now. One that has findings of its own must go back."""
    own = [pattern for linter in linters for pattern in linter.settings_patterns]

    def is_settings(file: str) -> bool:
        if matches(file, own):
            return True
        is_code = any(each.tool.include != ("*",) and each.reads(file, state.tree) for each in linters)
        return not is_code and matches(file, _ANY_SETTINGS)

    found = {file for file, each in change.items() if is_settings(file) and each.old_path not in wanted}
    if not found:
        return found
    manifests = [pattern for tool in all_tools() for pattern in tool.manifests]
    return {file for file in found if not matches(file, manifests)}


def _reverted(commit: str, change: Change, kept: Collection[str], state: CheckState) -> Replaced:
    old_names = {each.old_path for file, each in change.items() if each.old_path and file not in kept}
    if left := [
        each for file, each in change.items() if file in kept and (each.is_deleted or each.old_path != file)
    ]:
        # The old code needs back the settings of a folder that was moved or deleted.
        folders = {folder for file in state.version.files for folder in parents_of(file)}
        old_names |= {e.old_path for e in left if e.old_path and posixpath.dirname(e.old_path) not in folders}
    absent = dict.fromkeys(file for file in change if file not in kept)
    reverted = {**absent, **Git(state.project.root).contents(commit, sorted(old_names))}
    # The content of a link is only the name of its target.
    return {file: data for file, data in reverted.items() if not os.path.islink(state.project.root / file)}


def _cache_key(
    linter: Linter, files: Sequence[str], commit: str, kept: Collection[str], state: CheckState
) -> tuple[object, ...]:
    tree, folder_of = state.tree, unit_finder(linter, state.tree)
    folders = sorted({"", *map(folder_of, files)})
    programs = filter(None, (state.runner.find(linter.tool.command[0], folder) for folder in folders))
    around = {each for folder in folders for each in folders_around(folder, tree) if each.is_dir()}
    listed = (os.path.relpath(each / name, tree.root) for each in around for name in os.listdir(each))
    named = (pattern[2:] for pattern in linter.settings_patterns if pattern.startswith("./"))
    settings = (name for name in listed if matches(name, (*_ANY_SETTINGS, *linter.settings_patterns)))
    inputs = {name: tree.data(name) for name in sorted({*kept, *named, *settings})}
    stamps = [(program, os.stat(program).st_mtime_ns) for program in programs]
    touched = state.touched if linter.tool.is_whole_project else None
    return linter.name, linter.settings, stamps, inputs, commit, files, touched
