"""Judge how a reviewer's process went, and fold what it gave into one run."""

from collections.abc import Sequence

from msgspec.structs import replace

from revsynth.model import Run, Status
from revsynth.system.process import Finished
from revsynth.tools.base.output import failed

_WORST_FIRST: tuple[Status, ...] = ("failed", "skipped", "partial", "ok")


def combine_runs(runs: Sequence[Run], blank: Run) -> Run:
    """All the findings, under the name of `blank` and with the worst status. They keep their engine."""
    worst = min(runs, key=lambda run: _WORST_FIRST.index(run.status), default=blank)
    findings = tuple(replace(finding, reviewer=blank.reviewer) for run in runs for finding in run.findings)
    status = "partial" if worst.status == "skipped" and findings else worst.status
    return replace(blank, status=status, reason=worst.reason, findings=findings)


def with_exit_status(run: Run, done: Finished) -> Run:
    """A failing exit code is normal for a reviewer that found something, and a failure for one that did not."""
    if done.stopped:
        return failed(run, done.stopped)
    if done.code < 0:
        return failed(run, f"killed by signal {-done.code}")
    has_crashed = b"Traceback (most recent call last)" in done.stderr
    if done.code and (has_crashed or not run.findings):
        explains_itself = run.reason and done.stdout.strip() and not done.stderr.strip()
        return failed(
            run, f"exit {done.code}: {run.reason if explains_itself else done.error_summary or 'no output'}"
        )
    return run
