"""Learn which files under review a compiler was given, and passed over because its build leaves them out."""

from collections.abc import Collection, Mapping, Sequence

from revsynth.errors import RevsynthError
from revsynth.model import Run
from revsynth.reviewers.linting import Linting
from revsynth.service.assignments import Assignment
from revsynth.service.check_state import CheckState
from revsynth.service.coverage import listing


def left_out(
    work: Sequence[Assignment], runs: Sequence[Run], state: CheckState
) -> tuple[dict[str, set[str]], list[str]]:
    """Those files for each linter, and a warning for each linter that could not say."""
    files: dict[str, set[str]] = {}
    warnings = []
    for each, run in zip(work, runs, strict=True):
        linter = each.linter
        if linter is None or linter.tool.build is None or run.status == "failed":
            continue
        linting = Linting(linter, state.version, state.runner, state.cache, linter.tool.inputs)
        wanted = set(state.files).intersection(each.files)
        # Asking would only repeat a build that an error has stopped.
        broken = {finding.file for finding in run.findings if linter.is_halted_by(finding)}
        units = (
            unit for unit in each.units if not wanted.isdisjoint(unit.files) and broken.isdisjoint(unit.files)
        )
        try:
            files[linter.name] = wanted & {
                file for unit in units for file in linting.left_out(linter.tool.build, unit)
            }
        except RevsynthError as error:
            warnings.append(f"cannot tell which files the build of {linter.name} leaves out: {error}")
    return files, warnings


def unread_warnings(work: Sequence[Assignment], by_linter: Mapping[str, Collection[str]]) -> list[str]:
    """Name the left-out files that no other reviewer reads either."""
    unread = {file for files in by_linter.values() for file in files}
    for each in work:
        if unread and not (each.linter and each.linter.tool.finds_secrets):
            unread -= set(each.files).difference(by_linter.get(each.name, ()))
    return [f"not reviewed (left out of the build): {listing(sorted(unread))}"] if unread else []
