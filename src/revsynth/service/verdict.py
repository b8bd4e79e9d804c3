"""Decide what the runs of a check mean for the change under review."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from revsynth.identity.anchoring import anchored
from revsynth.model import Issue, Run
from revsynth.reviewers.linters import Linter
from revsynth.reviewers.parallel import Progress
from revsynth.service.check_state import CheckState
from revsynth.service.novelty import Claim, claim_of, compared_with_base
from revsynth.service.pipeline import Focus, Outcome, run_pipeline
from revsynth.source.globs import matches
from revsynth.triage.scope import in_scope


def outcome_of(
    runs: Sequence[Run], linters: Sequence[Linter], state: CheckState, on_progress: Progress
) -> Outcome:
    compared, new = compared_with_base(
        [_anchored_run(run, state) for run in runs], linters, state, on_progress
    )
    return _outcome(compared, new, state)


def _anchored_run(run: Run, state: CheckState) -> Run:
    findings = tuple(anchored(finding, state.tree) for finding in run.findings)
    return replace(run, scope=state.target.scope, shard=state.request.shard, findings=findings)


def _outcome(runs: list[Run], new: set[Claim], state: CheckState) -> Outcome:
    target, mode = state.target, state.project.config.filter_mode or "new"
    named = {None, *target.files}

    def is_outside(issue: Issue) -> bool:
        # A type checker follows imports into files that it was not given.
        if issue.file and matches(issue.file, state.project.config.exclude):
            return True
        if target.change is None:
            return target.scope == "files" and mode != "all" and issue.file not in named
        return not in_scope(issue, target.change, mode) and not any(claim_of(m) in new for m in issue.members)

    focus = Focus(target.change, is_outside, state.request.is_untrusted)
    outcome = run_pipeline(runs, dataclasses.replace(state.project, tree=state.tree), focus)
    review = replace(outcome.review, hidden=tuple(map(_with_scope_recorded, outcome.review.hidden)))
    return dataclasses.replace(outcome, project=state.project, review=review)


def _with_scope_recorded(issue: Issue) -> Issue:
    """A later merge of shards cannot lint the base, so the members themselves keep the verdict."""
    if issue.hidden != "out_of_scope":
        return issue
    return replace(issue, members=tuple(replace(member, hidden=issue.hidden) for member in issue.members))
