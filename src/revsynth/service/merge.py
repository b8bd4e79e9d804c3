"""Merge or convert output that reviewers have already written."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from revsynth.model import Run
from revsynth.reports.wording import count
from revsynth.service.inputs import Input, read_runs
from revsynth.service.pipeline import Focus, Outcome, run_pipeline
from revsynth.service.project import Project
from revsynth.service.secrets import mask_secrets
from revsynth.source.diff import Change
from revsynth.tools.rules.book import RuleBook
from revsynth.triage.gate import runs_code
from revsynth.triage.scope import in_scope


def merge(inputs: Sequence[Input], project: Project, change: Change | None = None) -> Outcome:
    return merge_runs(read_runs(inputs, project.tree), project, change)


def merge_runs(runs: Sequence[Run], project: Project, change: Change | None = None) -> Outcome:
    runs, mode = _anchored(runs, project), project.config.filter_mode or "added"
    if change is None:
        return run_pipeline(runs, project)
    focus = Focus(change, lambda issue: None if in_scope(issue, change, mode) else "")
    outcome = run_pipeline(runs, project, focus)
    return dataclasses.replace(outcome, warnings=list(_doubts_about_scope(outcome, change)))


def _anchored(runs: Sequence[Run], project: Project) -> Sequence[Run]:
    if all(finding.tool for run in runs for finding in run.findings):
        return runs
    from revsynth.identity.anchoring import anchored
    from revsynth.identity.sources import Sources

    sources = Sources(project.tree.lines)
    return [replace(run, findings=tuple(anchored(each, sources) for each in run.findings)) for run in runs]


def _doubts_about_scope(outcome: Outcome, change: Change) -> Iterator[str]:
    """A path that names no file is outside every change, whatever it was meant to be."""
    from revsynth.source.paths import unresolved_paths

    hidden = [issue for issue in outcome.review.hidden if issue.hidden == "out_of_scope"]
    unresolved = set(unresolved_paths([m for issue in hidden for m in issue.members], outcome.project.tree))
    if paths := sorted(unresolved.difference(each.old_path for each in change.values())):
        issues = count(sum(issue.file in unresolved for issue in hidden), "issue")
        yield (
            f"hid {issues} as outside the change, but paths such as {paths[0]} name no file here. "
            "If the tool ran in a subfolder, give --ran-in"
        )


def convert(inputs: Sequence[Input], project: Project) -> tuple[list[Run], bytes, int]:
    """The runs, their SARIF with nothing merged or left out, and the exit code."""
    from revsynth.sarif.converted import write_runs

    book = RuleBook(project.config.rules)
    runs, _ = mask_secrets(read_runs(inputs, project.tree), project.tree, project.config)
    rated = (replace(run, findings=tuple(map(book.rated, run.findings))) for run in runs)
    return runs, write_runs(rated), runs_code(runs, project.config)


def misspelt_rules(outcome: Outcome) -> dict[str, str]:
    """Each name in the settings for rules that looks like a typo, with the name that was likely meant."""
    if not outcome.project.config.rules:
        return {}
    from revsynth.tools.rules.spelling import misspellings

    return misspellings(outcome.project.config.rules, outcome.runs)
