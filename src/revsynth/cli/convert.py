"""`revsynth convert`."""

import sys
from typing import Any

import click

from revsynth.cli.console import write
from revsynth.cli.options import input_options, inputs_of, output_option, project_of, project_options
from revsynth.cli.reporting import warn_about_runs
from revsynth.service.merge import convert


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
    runs, sarif, exit_code = convert(inputs_of([argument], options), project)
    warn_about_runs(runs, allow_failures=project.config.allow_failures)
    write(sarif, options["output"])
    sys.exit(exit_code)
