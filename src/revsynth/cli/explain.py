"""`revsynth explain`."""

from typing import Any

import click

from revsynth.cli.console import write
from revsynth.cli.options import (
    change_of,
    change_options,
    input_options,
    inputs_of,
    project_of,
    project_options,
    threshold_options,
)
from revsynth.cli.reporting import tell_troubles, terminal_view
from revsynth.reports.explain import explain
from revsynth.triage.memory import Memory
from revsynth.workflows.lookup import earlier_runs, issue_with
from revsynth.workflows.merge import merge_runs


@click.command("explain")
@click.argument("prefix", metavar="ID")
@click.argument("arguments", nargs=-1, metavar="[[ENGINE=]INPUT]...")
@change_options
@threshold_options
@input_options
@project_options
def command(prefix: str, arguments: tuple[str, ...], **options: Any) -> None:
    """Show why an issue merged, ranked or was hidden.

    ID is the start of its fingerprint, as reports print it. Without inputs, the findings of the latest
    check are used.

    \b
    Examples:
      revsynth explain 3fa94c1e
      revsynth explain 3fa94c1e ruff.json claude=review.md
    """
    project = project_of(options)
    runs = earlier_runs(project, inputs_of(arguments, options))
    tell_troubles(runs if arguments else (), allow_failures=True)
    review = merge_runs(runs, project, change_of(project, options))
    issue = issue_with(prefix, review)
    dismissals = project.baseline.dismissed if issue.hidden == "dismissed" else ()
    reasons = [
        dismissals[n].reason for n in Memory(project.tree.lines).recognise([issue], dismissals).values()
    ]
    write(explain(issue, review, terminal_view(project), *reasons), for_people=True)
