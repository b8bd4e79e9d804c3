"""A merged SARIF file as `upload` sees it: its results, and how much of the project they cover."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from revsynth.errors import RevsynthError
from revsynth.files import decode, read_input
from revsynth.model import HiddenReason, Run, has_run
from revsynth.reports.wording import one_line
from revsynth.sarif import stored
from revsynth.sarif.merged import TOOL_NAME
from revsynth.values import Json, as_object

_MOST_NAMED = 10


class _SarifRun(Struct, rename="camel"):
    tool: Json = {}
    automation_details: Json = {}
    # Left unread: of a million results, only the first few thousand are sent.
    results: list[Raw] | None = None
    properties: Json = {}


class _Log(Struct):
    runs: list[_SarifRun] | None = None


class _Hidden(Struct):
    reason: HiddenReason


@dataclass(frozen=True)
class Analysis:
    path: Path
    driver: Json
    category: str
    # Highest priority first.
    results: list[Raw]
    reviewers: list[Run]
    # Issues, by the reason that they are not among the results.
    hidden: Counter[HiddenReason]
    diff_only: bool

    def gaps(self) -> list[str]:
        """Why issues that still exist may be missing, even among the files that were reviewed."""
        absent = (
            f"{run.reviewer} {'failed' if run.status == 'failed' else 'was skipped'}"
            + (f": {run.reason}" if run.reason else "")
            for run in self.reviewers
            if not has_run(run)
        )
        gaps = [*absent, *self._missing_shards()]
        return list(dict.fromkeys(one_line(gap, 200) for gap in gaps))

    def narrowing(self) -> str | None:
        """How the review was limited to a part of the project."""
        if not self.reviewers:
            return "nothing was reviewed"
        scopes = {run.scope for run in self.reviewers}
        if self.diff_only or "diff" in scopes or self.hidden["out_of_scope"]:
            return "only a diff was reviewed"
        return "only some files were reviewed" if "files" in scopes else None

    def _missing_shards(self) -> Iterator[str]:
        seen: dict[tuple[str, str, int], set[int]] = defaultdict(set)
        for run in self.reviewers:
            if run.shard:
                seen[run.reviewer, run.engine, run.shard[1]].add(run.shard[0])
        for (reviewer, _, total), present in seen.items():
            candidates = range(1, min(total, len(present) + _MOST_NAMED) + 1)
            if missing := [f"{index}/{total}" for index in candidates if index not in present]:
                more = " and more" if len(present) + len(missing) < total else ""
                yield f"{reviewer} lacks shard {', '.join(missing)}{more}"


def read_analysis(path: Path) -> Analysis:
    text = decode(read_input(path))
    try:
        runs = msgspec.json.decode(text, type=_Log).runs or []
    except (msgspec.DecodeError, RecursionError) as error:
        raise _not_merged(path, f"is not SARIF ({error})") from error
    if len(runs) != 1 or not _has_our_name(run := runs[0]):
        raise _not_merged(path, "was not merged by revsynth")
    holder = {"properties": run.properties}
    if not stored.is_ours(holder):
        raise RevsynthError(
            f"{path} no longer says how complete it is; upload the merged file that it came from"
        )
    bag = stored.bag_of(holder)
    try:
        reviewers = stored.reviewers_of(holder)
        hidden = msgspec.convert(bag.get("hidden"), list[_Hidden])
    except (RevsynthError, msgspec.ValidationError) as error:
        raise RevsynthError(f"cannot upload {path}: {error}") from error
    if run.results is None:
        raise RevsynthError(f"cannot upload {path}: its list of results is gone")
    return Analysis(
        path,
        run.tool["driver"],
        run.automation_details["id"],
        run.results,
        reviewers,
        Counter(entry.reason for entry in hidden),
        bool(bag.get("diffOnly")),
    )


def _has_our_name(run: _SarifRun) -> bool:
    return (
        as_object(run.tool.get("driver")).get("name") == TOOL_NAME
        and type(run.automation_details.get("id")) is str
    )


def _not_merged(path: Path, fault: str) -> RevsynthError:
    return RevsynthError(
        f"{path} {fault}. Upload the result of `revsynth merge {path} --format sarif -o merged.sarif`, "
        "with all your reviewers' output in that one merge"
    )
