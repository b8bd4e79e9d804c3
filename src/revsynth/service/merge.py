"""Merge or convert output that reviewers have already written."""

from collections.abc import Sequence

from msgspec.structs import replace

from revsynth.model import Run
from revsynth.service.inputs import Input, read_runs
from revsynth.service.pipeline import Focus, Outcome, run_pipeline
from revsynth.service.project import Project
from revsynth.source.diff import Change
from revsynth.tools.rules.book import RuleBook
from revsynth.triage.gate import runs_code
from revsynth.triage.scope import in_scope


def merge(inputs: Sequence[Input], project: Project, change: Change | None = None) -> Outcome:
    runs, mode = read_runs(inputs, project.tree), project.config.filter_mode or "added"
    focus = None if change is None else Focus(change, lambda issue: not in_scope(issue, change, mode))
    return run_pipeline(runs, project, focus)


def convert(inputs: Sequence[Input], project: Project) -> tuple[list[Run], bytes, int]:
    """The runs, their SARIF with nothing merged or left out, and the exit code."""
    from revsynth.sarif.converted import write_runs

    book, runs = RuleBook(project.config.rules), read_runs(inputs, project.tree)
    rated = (replace(run, findings=tuple(map(book.rated, run.findings))) for run in runs)
    return runs, write_runs(rated), runs_code(runs, project.config)


def misspelt_rules(outcome: Outcome) -> dict[str, str]:
    """Each name in the settings for rules that looks like a typo, with the name that was likely meant."""
    if not outcome.project.config.rules:
        return {}
    from revsynth.tools.rules.spelling import misspellings

    return misspellings(outcome.project.config.rules, outcome.runs)
