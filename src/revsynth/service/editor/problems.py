"""Say which reviewers' findings may be missing."""

from collections import defaultdict
from collections.abc import Iterable

from revsynth.model import UNNAMED_ENGINE, Run
from revsynth.reports.wording import name_of, one_line

_VERBS = {"failed": "failed", "skipped": "did not run", "partial": "may be incomplete"}
_LONGEST_REASON = 300


def problems_of(runs: Iterable[Run]) -> list[str]:
    """An engine that fails does so for each of its specialists, and is named once."""
    alike = defaultdict(list)
    for run in runs:
        if run.status != "ok":
            engine = run.reviewer if run.engine == UNNAMED_ENGINE else run.engine
            alike[engine, run.status, reason_of(run)].append(run)
    return [
        f"{engine if len(group) > 1 else name_of(group[0])} {_VERBS[status]}: {reason}"
        for (engine, status, reason), group in alike.items()
    ]


def reason_of(run: Run) -> str:
    return one_line(run.reason or "no reason given", _LONGEST_REASON)
