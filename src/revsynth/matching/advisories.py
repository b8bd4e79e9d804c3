"""Group dependency findings, which are the same if and only if their package and advisory agree."""

import re
from collections import defaultdict

from revsynth.matching.partition import Partition
from revsynth.model import Finding

_SEPARATORS = re.compile(r"[-_.]+")


def is_advisory(finding: Finding) -> bool:
    return bool(finding.advisories and finding.package)


def advisory_keys(finding: Finding) -> list[tuple[str, str]]:
    """The package with each id of the advisory, spelled so that all scanners agree."""
    # Some scanners leave out a Maven artifact's group, and PyPI ignores case and separators.
    package = _SEPARATORS.sub("-", (finding.package or "").rpartition(":")[2].casefold())
    return [(package, alias.upper()) for alias in finding.advisories]


def group_advisories(findings: list[Finding]) -> list[list[Finding]]:
    """A finding that lists two ids joins those that know only one of them."""
    partition = Partition(len(findings))
    first_with: dict[tuple[str, str], int] = {}
    for index, finding in enumerate(findings):
        for key in advisory_keys(finding):
            partition.join(index, first_with.setdefault(key, index))
    groups = defaultdict(list)
    for index, finding in enumerate(findings):
        groups[partition.find(index)].append(finding)
    return sorted(groups.values(), key=lambda group: min(min(advisory_keys(each)) for each in group))
