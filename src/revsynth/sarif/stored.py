"""What revsynth keeps in the property bags of the SARIF it writes, so that reading it back loses nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import msgspec
from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.locator import Locator
from revsynth.model import Finding, Issue, Location, Run
from revsynth.tree import SourceTree
from revsynth.values import Json, as_list, as_object, as_objects

FORMAT_VERSION = 1
KEY = "revsynth"


def run_properties(runs: Iterable[Run], hidden: Iterable[Issue] = ()) -> Json:
    return {
        KEY: {
            "version": FORMAT_VERSION,
            "runs": [replace(run, findings=(), source=None) for run in runs],
            "hidden": [{"reason": issue.hidden, "members": issue.members} for issue in hidden],
        }
    }


def is_ours(run: Json) -> bool:
    return "version" in bag_of(run)


def bag_of(holder: Json) -> Json:
    return as_object(as_object(holder.get("properties")).get(KEY))


def reviewers_of(run: Json) -> list[Run]:
    """The reviewers behind a SARIF run of ours, without their findings."""
    bag = bag_of(run)
    if bag["version"] != FORMAT_VERSION:
        raise RevsynthError(
            f"it was written in format version {bag['version']}, "
            f"and this revsynth reads version {FORMAT_VERSION}: upgrade revsynth"
        )
    try:
        return msgspec.convert(bag.get("runs"), list[Run])
    except msgspec.ValidationError as error:
        raise RevsynthError(f"its list of reviewers is damaged: {error}") from error


def read_runs(run: Json, tree: SourceTree, read_plain: Callable[[Json], Finding]) -> list[Run]:
    """`read_plain` reads a result that another program added or damaged."""
    runs = reviewers_of(run)
    if not isinstance(run.get("results"), list):
        raise RevsynthError("its list of results is missing")
    locator = Locator(tree)
    # A finding may name another engine than its run, or another reviewer, whose run is then the first.
    run_at: dict[object, int] = {each.reviewer: number for number, each in enumerate(runs)}
    run_at |= {(each.reviewer, each.engine): number for number, each in enumerate(runs)}
    findings: dict[int, list[Finding]] = defaultdict(list)
    entries = [(bag_of(as_object(result)), as_object(result)) for result in as_list(run.get("results"))]
    for entry, result in [*entries, *((entry, {}) for entry in as_objects(bag_of(run).get("hidden")))]:
        try:
            members = [
                _placed(member, locator) for member in msgspec.convert(entry.get("members"), list[Finding])
            ]
        except msgspec.ValidationError:
            members = []
        for member in members or [read_plain(result)]:
            findings[run_at.get((member.reviewer, member.engine), run_at.get(member.reviewer, 0))].append(
                member
            )
    if findings and not runs:
        raise RevsynthError("it has results, but its list of reviewers is empty")
    return [replace(each, findings=tuple(findings[number])) for number, each in enumerate(runs)]


def _placed(finding: Finding, locator: Locator) -> Finding:
    """Finish what could not be done where the SARIF was written, if the sources were not there."""
    if finding.code is not None or finding.file is None:
        return finding

    def moved(location: Location) -> Location:
        return replace(location, file=locator.file(location.file) or location.file)

    fixes = tuple(
        replace(
            fix,
            edits=tuple(
                edit
                if edit.before is not None
                else locator.with_before(replace(edit, location=moved(edit.location)))
                for edit in fix.edits
            ),
        )
        for fix in finding.fixes
    )
    place = locator.place(locator.file(finding.file), finding.line)
    return replace(
        finding,
        file=place.get("file"),
        code=place.get("code"),
        fixes=fixes,
        related=tuple(map(moved, finding.related)),
        flows=tuple(tuple(map(moved, flow)) for flow in finding.flows),
    )
