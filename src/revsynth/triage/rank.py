"""Triage from start to finish: rate, cluster, merge and rank."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from revsynth.config import Config
from revsynth.model import WEIGHTS, Finding, Issue, Review, Run, Severity
from revsynth.rules.book import RuleBook
from revsynth.triage.cluster import cluster
from revsynth.triage.merge import issues_of
from revsynth.triage.subject import Subjects

Rank = tuple[float, int, str, int, int, str]


def triage(runs: Sequence[Run], config: Config) -> Review:
    book = RuleBook(config.rules)
    subjects = Subjects(book)
    by_file: dict[str | None, list[Finding]] = defaultdict(list)
    for run in runs:
        for finding in run.findings:
            by_file[finding.file].append(finding)
    issues: list[Issue] = []
    for findings in by_file.values():
        groups = _groups(list(map(book.rated, findings)), book, config.line_window)
        issues += issues_of(groups, subjects, config.agreement_boost)
    issues.sort(key=rank)
    shown = tuple(issue for issue in issues if not issue.hidden)
    return Review(_distinct(runs), shown, tuple(issue for issue in issues if issue.hidden))


def rank(issue: Issue) -> Rank:
    lead = issue.members[0]
    return rank_of(issue.priority, issue.severity, lead.file, lead.line, lead.column, issue.fingerprint)


def rank_of(
    priority: float,
    severity: Severity,
    file: str | None,
    line: int | None,
    column: int | None,
    fingerprint: str,
) -> Rank:
    return -priority, -WEIGHTS[severity], file or "", line or 0, column or 0, fingerprint


def _groups(findings: list[Finding], book: RuleBook, window: int) -> list[list[Finding]]:
    """A hidden finding never joins a shown one, nor one hidden for another reason."""
    by_reason: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_reason[finding.hidden or ""].append(finding)
    return [group for reason in sorted(by_reason) for group in cluster(by_reason[reason], book, window)]


def _distinct(runs: Iterable[Run]) -> tuple[Run, ...]:
    """Each run once, in a fixed order. A complete set of shards is one whole run."""
    bare = {replace(run, findings=(), source=None) for run in runs}

    def has_all_shards(run: Run) -> bool:
        count = run.shard[1] if run.shard else 0
        seen = {other.shard for other in bare if (other.reviewer, other.engine) == (run.reviewer, run.engine)}
        return count <= len(seen) and all((index, count) in seen for index in range(1, count + 1))

    whole = {replace(run, shard=None) if run.shard and has_all_shards(run) else run for run in bare}
    return tuple(sorted(whole, key=msgspec.json.encode))
