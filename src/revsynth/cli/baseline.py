"""`revsynth baseline`."""

import os
from typing import Any

import click

from revsynth.cli.console import progress, say
from revsynth.cli.options import baseline_option, input_options, inputs_of, project_of, project_options
from revsynth.cli.reporting import tell_troubles
from revsynth.errors import RevsynthError
from revsynth.reports.wording import count
from revsynth.triage.gate import PASSED, runs_code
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
@input_options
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
        runs = latest = earlier_runs(project, inputs_of(arguments, options))
    else:
        with progress("reading the files") as update:
            latest = review_target(project, target.everything(project.tree), Request(ai=False), update).runs
        runs = earlier_runs(project, ()) if latest or project.config.engines else []
    tell_troubles(latest, allow_failures=project.config.allow_failures)
    if runs_code(latest, project.config) != PASSED:
        raise RevsynthError("the baseline was left as it is, since it would lack a reviewer's findings")
    review = merge_runs(runs, project)
    issues = [issue for issue in (*review.issues, *review.hidden) if issue.hidden in _STANDING]
    accept(project, issues)
    path = os.path.relpath(project.baseline_path)
    gone = len(project.baseline.accepted) - sum(issue.hidden == "baseline" for issue in issues)
    dropped = f", and dropped {gone:,} that no reviewer reported this time" if gone else ""
    say(
        f"Accepted {count(len(issues), 'issue')}{dropped}. For the hook and your team to see that: git add {path}"
    )
