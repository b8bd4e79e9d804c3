"""Group dependency findings, which are the same if and only if their package and advisory agree."""

import re

from revsynth.matching.partition import Partition
from revsynth.model import Finding

_SEPARATORS = re.compile(r"[-_.]+")


def advisory_keys(finding: Finding) -> list[tuple[str, str]]:
    """The package with each id of the advisory, spelled so that all scanners agree."""
    # Some scanners leave out a Maven artifact's group, and PyPI ignores case and separators.
    package = _SEPARATORS.sub("-", (finding.package or "").rpartition(":")[2].casefold())
    # Where the package is unknown, only a repeat of the finding is sure to be about the same one.
    package = package or f"{finding.line} {finding.description}"
    return [(package, alias.upper()) for alias in finding.advisories]


def group_advisories(findings: list[Finding]) -> list[list[Finding]]:
    """A finding that lists two ids joins those that know only one of them."""
    partition = Partition(len(findings))
    first_with: dict[tuple[str, str], int] = {}
    for index, finding in enumerate(findings):
        for key in advisory_keys(finding):
            partition.join(index, first_with.setdefault(key, index))
    groups = ([findings[index] for index in each] for each in partition.sets())
    return sorted(groups, key=lambda group: min(min(advisory_keys(each)) for each in group))
