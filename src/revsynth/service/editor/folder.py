"""A workspace folder's findings, as they are on disk. Loading reads files and runs nothing."""

import dataclasses
import os
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from revsynth.config import CONFIG_FILES, Config
from revsynth.errors import RevsynthError
from revsynth.identity.sources import Sources
from revsynth.model import Issue, Review, Run
from revsynth.service.editor.fixes import without_answered
from revsynth.service.editor.listed_reports import read_listed
from revsynth.service.editor.problems import problems_of, reason_of
from revsynth.service.editor.report_file import ReportFile
from revsynth.service.editor.settings import Settings
from revsynth.service.inputs import Input, find_inputs, read_runs
from revsynth.service.pipeline import Outcome, run_pipeline, triage
from revsynth.service.project import Project, open_project
from revsynth.service.storing import is_configured
from revsynth.source.tree import SourceTree, find_root
from revsynth.store.baseline import FORMAT_VERSION, Baseline
from revsynth.store.folder import COLLECTED, FINDINGS, stored_reports

# None is a file that is not there.
Stamp = tuple[int, int, int] | None

# File systems take their times from a coarser clock.
_CLOCK_SLACK_NS = 20_000_000
_UNKNOWN: Stamp = (-1, -1, -1)


@dataclass(frozen=True)
class Snapshot:
    project: Project
    review: Review
    # This is the only tree that a page may quote, since its secrets are masked.
    shown_tree: SourceTree
    # In priority order, by real path. An issue about no file is under the report that it came from.
    issues: Mapping[Path, Sequence[Issue]]
    # The folder's hidden issues, and the shown ones in the rest of its repository.
    hidden: Sequence[tuple[Path, Issue]]
    elsewhere: Sequence[tuple[Path, Issue]]
    # This many issues are about code that is no longer there.
    gone: int
    # These say what could not be read, and are told to the user at once.
    errors: Sequence[str]
    # These say why the list may be incomplete, and include the errors.
    problems: Sequence[str]


class Folder:
    """`load` and `is_stale` block. They are for one worker thread at a time."""

    def __init__(self, path: Path) -> None:
        # As the editor spells it, which may be through a link.
        self.path = path
        self.real_path = Path(os.path.realpath(path))
        # An editor may open a part of a repository, whose reviews and settings are kept at the top.
        is_own_root = any(os.path.exists(path / name) for name in (FINDINGS, COLLECTED, CONFIG_FILES[0]))
        self.root = self.real_path if is_own_root else find_root(self.real_path)
        self.settings = Settings()
        self.snapshot: Snapshot | None = None
        # The processor time that `is_stale` last took.
        self.check_seconds = 0.0
        self._project = Project(SourceTree(self.root), Config(), Baseline(FORMAT_VERSION))
        self._reports: dict[Input, tuple[Stamp, ReportFile, str | None]] = {}
        self._stamps: dict[Path, Stamp] = {}
        self._loaded_from: object = None

    def is_stale(self) -> bool:
        started, settings = time.thread_time(), self.settings
        is_stale = self._loaded_from != (settings, self._inputs(settings)) or any(
            _stamp(path) != stamp for path, stamp in self._stamps.items()
        )
        self.check_seconds = time.thread_time() - started
        return is_stale

    def load(self) -> Snapshot:
        started, settings = time.time_ns() - _CLOCK_SLACK_NS, self.settings
        stamps = {path: _stamp(path) for path in self._stamps}
        inputs, missing = self._inputs(settings)
        self._loaded_from, self._stamps = (settings, (inputs, missing)), stamps
        errors = [*missing, *self._reopen()]
        project = dataclasses.replace(self._project, config=settings.tightened(self._project.config))
        sources = Sources(project.tree.lines)
        self._reports = {each: self._read(each, sources) for each in inputs}
        reports = [report for _, report, _ in self._reports.values()]
        errors += [error for _, _, error in self._reports.values() if error]

        names = {*CONFIG_FILES, project.config.baseline}.union(*(report.files() for report in reports))
        watched = {self.root / name for name in names}
        self._stamps = {path: stamps[path] if path in stamps else _stamp(path, started) for path in watched}
        self._stamps |= {each.path: stamp for each, (stamp, _, _) in self._reports.items() if each.path}

        present, gone = [], []
        for report in reports:
            now, lost = report.anchored(project.tree, sources)
            present += now
            gone += lost
        return self._snapshot(run_pipeline(present, project), triage(gone, project.config).issues, errors)

    def _inputs(self, settings: Settings) -> tuple[list[Input], list[str]]:
        """The reports that exist, and complaints about those that do not."""
        inputs, missing = [Input(path) for path in stored_reports(self.root)], []
        for entry in settings.reports:
            label, equals, name = (
                ("", "", entry) if os.path.exists(self.path / entry) else entry.rpartition("=")
            )
            path = self.real_path / os.path.expanduser(name)
            try:
                inputs += find_inputs([f"{label}{equals}{path}"])
            except (RevsynthError, OSError, ValueError) as error:
                # A folder is empty until the first report is written.
                if not os.path.isdir(path):
                    missing.append(str(error).replace(f"{self.real_path}{os.sep}", ""))
        return [each for each in dict.fromkeys(inputs) if each.path and os.path.isfile(each.path)], missing

    def _reopen(self) -> list[str]:
        """Broken settings or dismissals leave the last good ones in force."""
        try:
            self._project = open_project(self.root)
        except (RevsynthError, OSError) as error:
            self._project = dataclasses.replace(self._project, tree=SourceTree(self.root))
            return [str(error)]
        return []

    def _read(self, source: Input, sources: Sources) -> tuple[Stamp, ReportFile, str | None]:
        """An unchanged report is never read again: its line numbers would be taken to mean today's text."""
        stamp = _stamp(Path(source.path or ""))
        old_stamp, old, old_error = self._reports.get(source, (_UNKNOWN, ReportFile(), None))
        if stamp == old_stamp:
            return stamp, old, old_error
        try:
            runs = self._runs_of(source, stamp[0] if stamp else 0, sources)
        except RevsynthError as error:
            return stamp, old, str(error)
        # A run with a scope is a record that `check` kept, so the file itself is sound.
        if not runs or any(run.status != "failed" or run.scope for run in runs):
            return stamp, old.renewed(runs, sources), None
        name = source.name.removeprefix(f"{self.real_path}{os.sep}")
        trouble = f"{name} is not usable: {reason_of(runs[0])}"
        if _size(old.runs):
            return stamp, old, f"{trouble}. Its last good findings are shown."
        return stamp, old.renewed(runs, sources), trouble

    def _runs_of(self, source: Input, written_ns: int, sources: Sources) -> list[Run]:
        if source.path in stored_reports(self.root):
            return read_runs([source], self._project.tree)
        ran_in = None if self.real_path == self.root else str(self.real_path)
        return read_listed(
            dataclasses.replace(source, ran_in=ran_in), written_ns, self._project.tree, sources
        )

    def _snapshot(self, outcome: Outcome, lost: Sequence[Issue], errors: Sequence[str]) -> Snapshot:
        project, review = outcome.project, outcome.review
        sources = {
            (f.reviewer, f.engine): run.source for run in outcome.runs for f in run.findings if not f.file
        }
        real_path = cache(lambda name: Path(os.path.realpath(self.root / name)))
        is_inside = cache(lambda file: file is None or real_path(file).is_relative_to(self.real_path))
        issues, hidden, elsewhere = defaultdict(list), [], []
        gone = sum(is_inside(issue.file) for issue in lost)
        for issue in (*review.issues, *review.hidden):
            path = real_path(issue.file or sources.get((issue.lead.reviewer, issue.lead.engine)) or FINDINGS)
            if not is_inside(issue.file):
                elsewhere += [] if issue.hidden else [(path, issue)]
            elif issue.hidden:
                hidden.append((path, issue))
            elif standing := without_answered(issue, project.tree.lines(issue.file or "")):
                issues[path].append(standing)
            else:
                gone += 1
        unexplained = (
            run
            for run in outcome.runs
            if run.status != "ok"
            and (
                run.scope is None
                or run.source == str(self.root / COLLECTED)
                or is_configured(run, project.config)
            )
            and not any(reason_of(run) in error for error in errors)
        )
        problems = [*errors, *outcome.warnings, *problems_of(unexplained)]
        return Snapshot(project, review, outcome.shown_tree, dict(issues), hidden, elsewhere, gone, errors, problems)


def _stamp(path: Path, read_since: int | None = None) -> Stamp:
    """A file that changed after `read_since` may have been read before it did, so its state is unknown."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if read_since is not None and status.st_mtime_ns > read_since:
        return _UNKNOWN
    return status.st_mtime_ns, status.st_size, status.st_ino


def _size(runs: Sequence[Run]) -> int:
    return sum(len(run.findings) for run in runs)
