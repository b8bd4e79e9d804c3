"""`.revsynth/findings.sarif`: the latest word of each reviewer on each file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from revsynth.converters.reading import read_output
from revsynth.errors import RevsynthError
from revsynth.model import Finding, Review, Run, has_run
from revsynth.sarif.merged import write_review
from revsynth.source.locator import Locator
from revsynth.source.tree import SourceTree
from revsynth.store.folder import FINDINGS, locked
from revsynth.store.splice import NO_FILE, Block, IndexedLog
from revsynth.tools.base.output import InputSource


class Update(Struct, frozen=True):
    """A reviewer's new run, and what it makes of that reviewer's earlier findings."""

    run: Run
    # If the run succeeded, it replaces the earlier findings in these files.
    files: Collection[str]
    # It saw only a part of each file. Of a file's earlier findings, this gives those outside that part.
    outside: Callable[[str, list[Finding]], Iterable[Finding]] | None = None

    def covered(self) -> set[str]:
        if not has_run(self.run):
            return set()
        reported = (finding.file or NO_FILE for finding in self.run.findings)
        return {*self.files, *reported, *([NO_FILE] if self.run.scope == "all" else [])}


def update_findings(
    tree: SourceTree,
    updates: Sequence[Update],
    triage: Callable[[list[Run]], Review],
    is_gone: Callable[[Run], bool],
) -> None:
    """Earlier findings also go when their file does, or when their reviewer `is_gone`.

    Triage of one file never depends on another, so only the files that may change are read and written anew.
    """
    with locked(tree.root):
        log = IndexedLog(tree.root / FINDINGS)
        stored = _runs_in(log, [], tree)
        untouched: set[str] = set()
        if stored is not None and log.blocks is not None:
            touched = _touched(log.blocks, updates, {run.reviewer for run in stored if is_gone(run)}, tree)
            if wanted := touched - _superseded(log.blocks, touched, updates, stored):
                stored = _runs_in(log, wanted, tree)
            untouched = set() if stored is None else log.blocks.keys() - touched
        runs = {_key(run): _of_existing_files(run, tree) for run in stored or () if not is_gone(run)}
        for update in updates:
            runs[_key(update.run)] = _updated(runs.get(_key(update.run)), update)
        review = triage(list(runs.values()))
        log.write(review, write_review(review, tree), untouched)


def masked_runs(tree: SourceTree) -> list[Run]:
    """The stored runs, with at least their findings in every file where a secret was masked."""
    with suppress(RevsynthError):
        if (tree.root / FINDINGS).exists():
            with locked(tree.root):
                log = IndexedLog(tree.root / FINDINGS)
                files = [file for file, block in (log.blocks or {}).items() if block.summary.has_masks]
                return _runs_in(log, files, tree) or []
    return []


def _runs_in(log: IndexedLog, files: Iterable[str], tree: SourceTree) -> list[Run] | None:
    """None if the file is missing or damaged. It is then started afresh, since reviewing brings it all back."""
    if not (tree.root / FINDINGS).exists():
        return None
    runs = read_output(log.read(files), InputSource(Locator(tree), FINDINGS), "sarif")
    return [run for run in runs if run.reviewer != FINDINGS] or None


def _touched(
    blocks: dict[str, Block], updates: Sequence[Update], gone: set[str], tree: SourceTree
) -> set[str]:
    """The stored files whose entries may change."""
    reviewed = {file for update in updates for file in update.covered()}
    reviewed.update(finding.file or NO_FILE for update in updates for finding in update.run.findings)
    return {
        file
        for file, block in blocks.items()
        if file in reviewed
        or not gone.isdisjoint(block.summary.reviewers)
        or not (file == NO_FILE or tree.has(file))
    }


def _superseded(
    blocks: dict[str, Block], files: set[str], updates: Sequence[Update], stored: Sequence[Run]
) -> set[str]:
    """Those of `files` that need not be read, because all who spoke about them have spoken again."""
    covered = {_key(update.run): update.covered() for update in updates if update.outside is None}
    return {
        file
        for file in files
        if all(
            file in covered.get(_key(run), ())
            for run in stored
            if run.reviewer in blocks[file].summary.reviewers
        )
    }


def _updated(earlier: Run | None, update: Update) -> Run:
    covered, kept = update.covered(), list[Finding]()
    by_file: dict[str, list[Finding]] = defaultdict(list)
    for finding in earlier.findings if earlier else ():
        by_file[finding.file or NO_FILE].append(finding)
    for file, found in by_file.items():
        if file not in covered:
            kept += found
        elif update.outside:
            kept += update.outside(file, found)
    repeated = set(map(_claim, update.run.findings)) if kept else set()
    findings = (*(finding for finding in kept if _claim(finding) not in repeated), *update.run.findings)
    return replace(update.run, shard=None, findings=findings)


def _key(run: Run) -> tuple[str, str]:
    return run.reviewer, run.engine


def _claim(finding: Finding) -> tuple[object, ...]:
    return finding.file, finding.line, finding.column, finding.rule, finding.description


def _of_existing_files(run: Run, tree: SourceTree) -> Run:
    return replace(run, findings=tuple(f for f in run.findings if f.file is None or tree.has(f.file)))
