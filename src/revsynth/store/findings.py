"""`.revsynth/findings.sarif`: the latest word of each reviewer on each file."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from revsynth.converters.reading import read_output
from revsynth.model import Finding, Review, Run, has_run
from revsynth.sarif.merged import write_review
from revsynth.source.locator import Locator
from revsynth.source.tree import SourceTree
from revsynth.store.folder import FINDINGS, locked
from revsynth.store.splice import Remainder, joined, split
from revsynth.system.files import read_input, write_atomically
from revsynth.tools.base.output import InputSource

ReviewerKey = tuple[str, str]


def update_findings(
    tree: SourceTree,
    triage: Callable[[list[Run]], Review],
    runs: Sequence[Run],
    reviewed: Mapping[ReviewerKey, Collection[str]],
    is_current: Callable[[Run], bool],
) -> None:
    """Replace what each successful reviewer said about the files it has just reviewed.

    Earlier findings also go when their file does, or when their run is no longer current.
    """
    covered = {file for files in reviewed.values() for file in files}
    covered.update(finding.file or "" for run in runs for finding in run.findings)
    is_whole = any(run.scope == "all" for run in runs)

    def may_change(file: str | None) -> bool:
        return file is None or file in covered or not tree.has(file)

    with locked(tree.root):
        stored, remainder = _stored(tree, None if is_whole else may_change)
        earlier_runs = filter(is_current, stored)
        kept = {(run.reviewer, run.engine): _of_existing_files(run, tree) for run in earlier_runs}
        for run in runs:
            key = (run.reviewer, run.engine)
            earlier = kept[key].findings if key in kept else ()
            kept[key] = replace(run, shard=None, findings=_combined(earlier, run, reviewed[key]))
        renewed = write_review(triage(list(kept.values())), tree)
        write_atomically(tree.root / FINDINGS, joined(renewed, remainder))


def _stored(tree: SourceTree, is_wanted: Callable[[str | None], bool] | None) -> tuple[list[Run], Remainder]:
    """A damaged file is started afresh: all it held can be had again by reviewing."""
    if not (tree.root / FINDINGS).exists():
        return [], Remainder()
    data = read_input(tree.root / FINDINGS)
    wanted, remainder = split(data, is_wanted) if is_wanted else (data, Remainder())
    runs = read_output(wanted, InputSource(Locator(tree), FINDINGS), "sarif")
    readable = [run for run in runs if run.reviewer != FINDINGS]
    return readable, remainder if readable else Remainder()


def _combined(earlier: tuple[Finding, ...], run: Run, files: Collection[str]) -> tuple[Finding, ...]:
    if not has_run(run):
        known = set(earlier)
        return earlier + tuple(finding for finding in run.findings if finding not in known)
    covered = {*files, *(finding.file for finding in run.findings), *([None] if run.scope == "all" else [])}
    return tuple(finding for finding in earlier if finding.file not in covered) + run.findings


def _of_existing_files(run: Run, tree: SourceTree) -> Run:
    return replace(run, findings=tuple(f for f in run.findings if f.file is None or tree.has(f.file)))
