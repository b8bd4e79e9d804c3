"""`.revsynth/findings.sarif`: the latest word of each reviewer on each file."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from revsynth.config import Config
from revsynth.converters.reading import read_output
from revsynth.converters.source import Source
from revsynth.files import read_input, write_atomically
from revsynth.locator import Locator
from revsynth.model import Finding, Run
from revsynth.sarif.merged import write_review
from revsynth.store.folder import FINDINGS, locked
from revsynth.tree import SourceTree
from revsynth.triage.rank import triage

Speaker = tuple[str, str]


def update_findings(
    tree: SourceTree,
    config: Config,
    runs: Sequence[Run],
    reviewed: Mapping[Speaker, Collection[str]],
    *,
    is_everything: bool,
) -> None:
    """Replace what each successful reviewer said about the files it has just reviewed.

    With `is_everything`, reviewers that no longer run are forgotten too.
    """
    with locked(tree.root):
        kept = {(run.reviewer, run.engine): run for run in _stored(tree)}
        if is_everything:
            kept = {speaker: run for speaker, run in kept.items() if speaker in reviewed}
        for run in runs:
            speaker = (run.reviewer, run.engine)
            earlier = kept[speaker].findings if speaker in kept else ()
            kept[speaker] = replace(run, shard=None, findings=_combined(earlier, run, reviewed[speaker]))
        current = [
            replace(run, findings=tuple(f for f in run.findings if _is_current(f, tree)))
            for run in kept.values()
        ]
        write_atomically(tree.root / FINDINGS, write_review(triage(current, config), tree))


def _stored(tree: SourceTree) -> list[Run]:
    """A damaged file is started afresh: all it held can be had again by reviewing."""
    if not (tree.root / FINDINGS).exists():
        return []
    runs = read_output(read_input(tree.root / FINDINGS), Source(Locator(tree), FINDINGS), "sarif")
    return [run for run in runs if run.reviewer != FINDINGS]


def _combined(earlier: tuple[Finding, ...], run: Run, files: Collection[str]) -> tuple[Finding, ...]:
    if run.status in ("failed", "skipped"):
        known = set(earlier)
        return earlier + tuple(finding for finding in run.findings if finding not in known)
    covered = {None, *files, *(finding.file for finding in run.findings)}
    return tuple(finding for finding in earlier if finding.file not in covered) + run.findings


def _is_current(finding: Finding, tree: SourceTree) -> bool:
    return finding.file is None or tree.has(finding.file)
