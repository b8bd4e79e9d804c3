"""`revsynth baseline`."""

import os
from typing import Any

import click

from revsynth.cli.console import progress, say
from revsynth.cli.options import baseline_option, project_of, project_options
from revsynth.cli.reporting import tell_troubles
from revsynth.errors import RevsynthError
from revsynth.reports.wording import count
from revsynth.triage.gate import nobody_ran
from revsynth.workflows import target
from revsynth.workflows.baseline import accept
from revsynth.workflows.check import review_target
from revsynth.workflows.lookup import earlier_runs
from revsynth.workflows.merge import merge_runs
from revsynth.workflows.workbench import Request

# Thresholds may be lowered later, and what they hide today is no less old.
_STANDING = (None, "baseline", "below_severity", "below_confidence")


@click.command("baseline")
@click.argument("arguments", nargs=-1, metavar="[[ENGINE=]INPUT]...")
@click.option("--allow-failures", is_flag=True, default=None, help="Write it even if a reviewer failed.")
@baseline_option
@project_options
def command(arguments: tuple[str, ...], **options: Any) -> None:
    """Accept today's issues, so that only new ones show.

    Without inputs, it runs the linters on the whole project and adds what AI reviewers have said in earlier
    checks. It replaces the accepted issues, so running it again drops those that were fixed.

    \b
    Examples:
      revsynth baseline
      revsynth baseline reports/
    """
    project = project_of(options, creates_baseline=True)
    if arguments:
        runs = latest = earlier_runs(project, arguments)
    else:
        with progress("reading the files") as update:
            latest = review_target(project, target.everything(project.tree), Request(ai=False), update).runs
        runs = earlier_runs(project, ()) if latest or project.config.engines else []
    tell_troubles(latest, allow_failures=project.config.allow_failures)
    has_failure = any(run.status == "failed" and not run.optional for run in latest)
    if nobody_ran(tuple(latest)) or (has_failure and not project.config.allow_failures):
        raise RevsynthError("the baseline was left as it is, since it would lack a reviewer's findings")
    review = merge_runs(runs, project)
    issues = [issue for issue in (*review.issues, *review.hidden) if issue.hidden in _STANDING]
    accept(project, issues)
    say(
        f"Accepted {count(len(issues), 'issue')} in {os.path.relpath(project.baseline_path)}. Commit it to share that."
    )
