"""`revsynth convert`."""

import sys
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from revsynth.cli.console import write
from revsynth.cli.options import input_options, output_option, project_of, project_options
from revsynth.cli.reporting import tell_troubles
from revsynth.rules.book import RuleBook
from revsynth.sarif.converted import write_runs
from revsynth.triage.gate import COULD_NOT_RUN, INCOMPLETE, PASSED, nobody_ran
from revsynth.workflows.inputs import find_inputs, read_runs


@click.command("convert")
@click.argument("argument", metavar="[ENGINE=]INPUT")
@output_option
@input_options
@project_options
def command(
    argument: str, output: Path | None, input_format: str | None, bases: tuple[str, ...], **options: Any
) -> None:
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
    runs = read_runs(find_inputs([argument], skip=output), project.tree, input_format, bases)
    tell_troubles(runs)
    write(write_runs(replace(run, findings=tuple(map(book.rated, run.findings))) for run in runs), output)
    has_failure = any(run.status == "failed" for run in runs)
    sys.exit(COULD_NOT_RUN if nobody_ran(tuple(runs)) else INCOMPLETE if has_failure else PASSED)
