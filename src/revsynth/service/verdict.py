"""Decide what the runs of a check mean for the change under review."""

import dataclasses
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from revsynth.identity.anchoring import anchored
from revsynth.identity.sources import Sources
from revsynth.model import Finding, Issue, Run
from revsynth.reviewers.linters import Linter
from revsynth.reviewers.parallel import Progress
from revsynth.service.check_state import CheckState
from revsynth.service.novelty import compared_with_base
from revsynth.service.pipeline import Focus, Outcome, run_pipeline
from revsynth.service.surroundings import with_surroundings
from revsynth.source.globs import matches
from revsynth.triage.scope import in_scope, why_not_new


def outcome_of(
    runs: Sequence[Run], linters: Sequence[Linter], state: CheckState, on_progress: Progress
) -> Outcome:
    target, sources = state.target, Sources(state.tree.lines)
    placed = [
        replace(
            run,
            scope=target.scope,
            shard=state.request.shard,
            findings=tuple(_placed(finding, state, sources) for finding in run.findings),
        )
        for run in with_surroundings(runs, sources, state.cache)
    ]
    if target.change is not None and state.project.config.filter_mode in (None, "new"):
        placed = compared_with_base(placed, linters, state, sources, on_progress)
    named = frozenset(target.files)
    focus = Focus(target.change, partial(_why_outside, state, named), state.request.is_untrusted)
    reviewed = dataclasses.replace(state.project, tree=state.tree, home=state.project.tree)
    outcome = run_pipeline(placed, reviewed, focus)
    review = replace(outcome.review, hidden=tuple(map(_with_scope_recorded, outcome.review.hidden)))
    return dataclasses.replace(outcome, project=state.project, review=review)


def _placed(finding: Finding, state: CheckState, sources: Sources) -> Finding:
    if finding.tool:
        return finding
    if finding.file and not finding.hidden and not state.tree.has(finding.file):
        return replace(finding, hidden="missing_file")
    return anchored(finding, sources)


def _why_outside(state: CheckState, named: frozenset[str], issue: Issue) -> str | None:
    target, mode = state.target, state.project.config.filter_mode or "new"
    # A type checker follows imports into files that it was not given.
    if issue.file and matches(issue.file, state.project.config.exclude):
        return "the settings exclude its file"
    if target.change is None:
        is_inside = target.scope != "files" or mode == "all" or issue.file is None or issue.file in named
        return None if is_inside else "its file was not named"
    if mode == "new":
        return why_not_new(issue, target.change)
    return None if in_scope(issue, target.change, mode) else ""


def _with_scope_recorded(issue: Issue) -> Issue:
    """A later merge of shards cannot lint the base, so the members themselves keep the verdict."""
    if issue.hidden != "out_of_scope":
        return issue
    return replace(issue, members=tuple(replace(member, hidden=issue.hidden) for member in issue.members))
