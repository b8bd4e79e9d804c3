"""`revsynth convert`."""

import sys
from typing import Any

import click
from msgspec.structs import replace

from revsynth.cli.console import write
from revsynth.cli.options import input_options, inputs_of, output_option, project_of, project_options
from revsynth.cli.reporting import tell_troubles
from revsynth.rules.book import RuleBook
from revsynth.sarif.converted import write_runs
from revsynth.triage.gate import runs_code
from revsynth.workflows.inputs import read_runs


@click.command("convert")
@click.argument("argument", metavar="[ENGINE=]INPUT")
@output_option
@input_options
@project_options
def command(argument: str, **options: Any) -> None:
    """Convert one reviewer's output to SARIF.

    Nothing is merged or left out. A reviewer that failed is written as a failed run.

    \b
    Examples:
      revsynth convert pylint.json -o pylint.sarif
      mypy src | revsynth convert -
      revsynth convert claude=review.md
    """
    project = project_of(options)
    book = RuleBook(project.config.rules)
    runs = read_runs(inputs_of([argument], options), project.tree)
    tell_troubles(runs, allow_failures=project.config.allow_failures)
    rated = (replace(run, findings=tuple(map(book.rated, run.findings))) for run in runs)
    write(write_runs(rated), options["output"])
    sys.exit(runs_code(runs, project.config))
