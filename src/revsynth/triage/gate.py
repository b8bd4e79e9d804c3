"""What a review means for a commit or a build."""

from revsynth.config import Config
from revsynth.model import WEIGHTS, Issue, Review, Run

PASSED, BLOCKED, COULD_NOT_RUN, INCOMPLETE = range(4)


def blocking(review: Review, config: Config) -> list[Issue]:
    if config.fail_on is None or config.fail_on == "never":
        return []
    least = WEIGHTS[config.fail_on]
    return [
        i for i in review.issues if WEIGHTS[i.severity] >= least and i.confidence >= config.fail_confidence
    ]


def nobody_ran(runs: tuple[Run, ...]) -> bool:
    return all(run.status in ("failed", "skipped") for run in runs) and not all(run.optional for run in runs)


def exit_code(review: Review, config: Config) -> int:
    if nobody_ran(review.runs):
        return COULD_NOT_RUN
    if blocking(review, config):
        return BLOCKED
    has_failure = any(run.status == "failed" and not run.optional for run in review.runs)
    return INCOMPLETE if has_failure and not config.allow_failures else PASSED
