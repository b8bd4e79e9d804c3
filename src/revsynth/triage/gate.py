"""What a review means for a commit or a build."""

from collections.abc import Sequence

from revsynth.config import Config
from revsynth.errors import BLOCKED, COULD_NOT_RUN, INCOMPLETE, PASSED
from revsynth.model import WEIGHTS, Issue, Review, Run, nobody_ran
from revsynth.triage.merge import verdict_of


def blocking(review: Review, config: Config) -> list[Issue]:
    if config.fail_on is None or config.fail_on == "never":
        return []
    least = WEIGHTS[config.fail_on]

    def blocks(issue: Issue) -> bool:
        """A finding that quotes code which its file does not hold has no say."""
        credible = tuple(member for member in issue.members if not member.is_misquoted)
        if len(credible) == len(issue.members):
            return issue.confidence >= config.fail_confidence
        if not credible:
            return False
        severity, confidence, _ = verdict_of(credible, config.agreement_boost)
        return WEIGHTS[severity] >= least and confidence >= config.fail_confidence

    return [issue for issue in review.issues if WEIGHTS[issue.severity] >= least and blocks(issue)]


def exit_code(review: Review, config: Config) -> int:
    return (
        BLOCKED
        if blocking(review, config) and not nobody_ran(review.runs)
        else runs_code(review.runs, config)
    )


def runs_code(runs: Sequence[Run], config: Config) -> int:
    """The exit code, going only by how the reviewers fared."""
    if nobody_ran(runs):
        return COULD_NOT_RUN
    has_failure = any(run.status == "failed" and not run.optional for run in runs)
    return INCOMPLETE if has_failure and not config.allow_failures else PASSED
