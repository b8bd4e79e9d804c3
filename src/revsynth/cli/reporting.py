"""Print a review, and what went wrong on the way to it."""

import dataclasses
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from revsynth.cli.console import say, wants_colour, write
from revsynth.cli.options import ReportOptions
from revsynth.model import Review, Run, nobody_ran
from revsynth.reports.view import View
from revsynth.reports.wording import TROUBLES, count, name_of, one_line
from revsynth.service.merge import misspelt_rules
from revsynth.service.pipeline import Outcome
from revsynth.service.project import Project
from revsynth.service.render import FORMATS, render, render_summary
from revsynth.source.diff import Change
from revsynth.source.tree import find_root, is_absolute

if TYPE_CHECKING:
    from revsynth.source.target import Target

_DEFAULT_LIMIT = 30
_NARROWEST, _WIDEST = 50, 120
# These systems read paths from the top of the repository, wherever the job runs.
_FROM_REPOSITORY_TOP = ("github", "gitlab")
# Above this, GitHub drops a step's whole summary.
_LARGEST_SUMMARY = 2**20


def terminal_view(
    project: Project, change: Change | None = None, options: ReportOptions | None = None
) -> View:
    options = options or ReportOptions()
    to_file = options.output is not None
    is_near = Path.cwd().is_relative_to(project.root) or project.root.is_relative_to(Path.cwd())
    way_up = Path(os.path.relpath(project.root)).as_posix() if is_near and not to_file else "."
    return View(
        project.tree,
        project.config,
        change,
        options.category,
        colour=not to_file and wants_colour(sys.stdout),
        width=100 if to_file else min(max(shutil.get_terminal_size((100, 0)).columns, _NARROWEST), _WIDEST),
        limit=(0 if to_file else _DEFAULT_LIMIT) if options.limit is None else options.limit,
        path_prefix="" if way_up == "." else f"{way_up}/",
    )


def rendered(outcome: Outcome, options: ReportOptions) -> str | bytes | None:
    """None if nobody ran, since an empty report would look clean.

    The `github` format has a second half, the job's step summary, which is appended here.
    """
    review, project = outcome.review, outcome.project
    if nobody_ran(review.runs) and not review.issues and not review.hidden:
        return None
    view = dataclasses.replace(terminal_view(project, outcome.change, options), tree=outcome.shown_tree)
    if options.format_name in _FROM_REPOSITORY_TOP:
        folders = project.root.relative_to(find_root(project.root)).parts
        view = dataclasses.replace(view, path_prefix="".join(f"{folder}/" for folder in folders))
    if options.format_name == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _append_summary(Path(summary), review, view)
    return render(review, options.format_name, view)


def _append_summary(path: Path, review: Review, view: View) -> None:
    try:
        with path.open("ab") as stream:
            room = _LARGEST_SUMMARY - os.fstat(stream.fileno()).st_size - 1
            page = render_summary(review, view, room)
            if len(page) <= room:
                stream.write(b"\n" + page)
            else:
                say("this step's summary is full, so the review is not in it", level="warning")
    except OSError as error:
        say(f"cannot write the step summary {path}: {error.strerror}", level="warning")


def deliver(report: str | bytes | None, options: ReportOptions) -> None:
    if report is None:
        say("no reviewer ran, so there is no report", level="error")
    else:
        suffix = options.output.suffix.removeprefix(".") if options.output else None
        if options.format_name == "text" and suffix in FORMATS and suffix != "text":
            say(f"{options.output} is written as text; did you mean --format {suffix}?", level="warning")
        write(report, options.output, for_people=options.format_name == "text")


def warn_about_missing_linters(presets: Sequence[str]) -> None:
    if presets:
        say(
            f"some files have no linter; {' and '.join(presets)} would read them, once set up",
            level="warning",
        )


def warn_about_silencers(project: Project, target: "Target") -> None:
    from revsynth.reports import silencing
    from revsynth.service.silencing import added_silencers, unstaged_silencers

    if silencers := added_silencers(project, target):
        say(silencing.as_text(silencers), level="warning")
    if unstaged := unstaged_silencers(project, target):
        say(silencing.as_text(unstaged, "Edits that are not staged"), level="warning")


def warn_about(outcome: Outcome) -> None:
    for name, meant in misspelt_rules(outcome).items():
        say(f"the settings for rules name an unknown {name!r}. Did you mean {meant!r}?", level="warning")
    for warning in outcome.warnings:
        say(one_line(warning, 1000), level="warning")
    warn_about_runs(outcome.runs, allow_failures=outcome.project.config.allow_failures)


def warn_about_runs(runs: Sequence[Run], *, allow_failures: bool = False) -> None:
    for run in runs:
        who = ": ".join(dict.fromkeys(filter(None, (run.source, name_of(run)))))
        reason = one_line(run.reason or "no reason given", 500)
        if run.status == "failed":
            kept = f" (kept {count(len(run.findings), 'finding')})" if run.findings else ""
            say(
                f"{who} failed: {reason}{kept}",
                level="warning" if allow_failures or run.optional else "error",
            )
        elif run.status != "ok":
            say(f"{who} {TROUBLES[run.status]}: {reason}", level="warning")
        if run.source and (
            foreign := sorted(filter(is_absolute, {each.file or "" for each in run.findings}))
        ):
            say(
                f"{who}: {count(len(foreign), 'path')} such as {one_line(foreign[0], 200)} matched no file here, "
                "so other reviewers' findings there stay apart. Merge in a checkout, or give --root",
                level="warning",
            )
        if invalid := sum(finding.hidden == "invalid" for finding in run.findings):
            say(f"{who}: hid {count(invalid, 'finding')} without usable text", level="warning")
