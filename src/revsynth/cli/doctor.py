"""`revsynth doctor`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from revsynth.cli.console import say, write
from revsynth.cli.options import project_options
from revsynth.reports.wording import count, printable
from revsynth.service.coverage import listing
from revsynth.service.doctor import Diagnosis, Duty, diagnose
from revsynth.service.project import open_project
from revsynth.source.file_kinds import HEADERS
from revsynth.source.globs import matches

_Names = Callable[[Sequence[str]], str]


@click.command("doctor")
@click.option("--files", "names_all", is_flag=True, help="Name every file, and not only the first few.")
@project_options
def command(names_all: bool, root: Path | None, config_path: Path | None) -> None:
    """Show which files each reviewer takes, and what is missing.

    It also names the source files that nobody takes, and the linters that would. It runs no reviewer.

    \b
    Examples:
      revsynth doctor
      revsynth doctor --files
    """
    project = open_project(root, config_path)
    diagnosis = diagnose(project)
    for warning in diagnosis.warnings:
        say(warning, level="warning")
    names: _Names = (lambda files: "\n    ".join(map(printable, files))) if names_all else listing
    sections = {
        "Reviewers": list(_reviewers(diagnosis, project.root, names))
        or ["  None has anything to review here."],
        "Missing": list(_missing(diagnosis)),
        "Source files that no linter takes": list(_untaken(diagnosis, names)),
    }
    text = "\n\n".join("\n".join([f"{title}:", *lines]) for title, lines in sections.items() if lines)
    closing = "" if diagnosis.untaken or sections["Missing"] else "\n\nNo source file is left out."
    write(f"{text}{closing}\n", for_people=True)


def _reviewers(diagnosis: Diagnosis, root: Path, names: _Names) -> Iterator[str]:
    for duty in diagnosis.duties:
        if duty.program and not duty.obstacle:
            program = Path(duty.program)
            shown = program.relative_to(root) if program.is_relative_to(root) else program
            takes = "takes what its settings name among" if duty.chooses_files else "takes"
            yield f"  {_title(duty)} {takes} {count(len(duty.unit.files), 'file')} ({printable(str(shown))})"
            yield f"    {names(duty.unit.files)}"
    for name in diagnosis.idle:
        yield f"  {printable(name)} takes no file"
    for name, reach in diagnosis.engines.items():
        if reach:
            yield printable(f"  {name}, an AI engine, takes the code that a change touches ({reach})")


def _missing(diagnosis: Diagnosis) -> Iterator[str]:
    for duty in diagnosis.duties:
        if duty.obstacle:
            yield f"  {_title(duty)} cannot take its {count(len(duty.unit.files), 'file')}: {duty.obstacle}"
            if duty.program is None and duty.linter.tool.install:
                yield f"    {duty.linter.tool.install}"
    for name, reach in diagnosis.engines.items():
        if not reach:
            yield f"  {printable(name)}, an AI engine, is not installed"


def _untaken(diagnosis: Diagnosis, names: _Names) -> Iterator[str]:
    kinds: dict[str, list[str]] = {}
    for file in diagnosis.untaken:
        kinds.setdefault(Path(file).suffix, []).append(file)
    for suffix, files in sorted(kinds.items()):
        yield f"  {count(len(files), f'{suffix} file')}"
        yield f"    {names(files)}"
        offers = [duty for duty in diagnosis.offers if not set(files).isdisjoint(duty.unit.files)]
        for duty in sorted(offers, key=lambda each: not each.linter.tool.is_suggested):
            yield f"    For {duty.linter.name}: {_next_step(duty)}"
        if matches(files[0], HEADERS):
            yield "    No file that a linter takes includes these, or it needs an include path to find them."
        elif not offers:
            yield "    No preset reads these. Give a reviewer a command in revsynth.toml."


def _title(duty: Duty) -> str:
    return printable(f"{duty.linter.name} in {duty.unit.folder}" if duty.unit.folder else duty.linter.name)


def _next_step(duty: Duty) -> str:
    tool = duty.linter.tool
    if duty.program is None:
        return tool.install or f"install {tool.command[0]}"
    return duty.obstacle or f"it is installed; add [reviewers.{tool.name}] to revsynth.toml"
