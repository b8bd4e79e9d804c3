"""What a review means for a commit or a build."""

from collections.abc import Sequence

from revsynth.config import Config
from revsynth.errors import BLOCKED, COULD_NOT_RUN, INCOMPLETE, PASSED
from revsynth.model import WEIGHTS, Issue, Review, Run, nobody_ran


def blocking(review: Review, config: Config) -> list[Issue]:
    if config.fail_on is None or config.fail_on == "never":
        return []
    least = WEIGHTS[config.fail_on]
    return [
        i for i in review.issues if WEIGHTS[i.severity] >= least and i.confidence >= config.fail_confidence
    ]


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
