"""Whether texts say the same, for callers that have words but no findings.

Importing this is slow, so code on the hook's path imports it where it is used.
"""

from collections.abc import Sequence

from revsynth.matching import similarity
from revsynth.matching.linkage import link
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook

THRESHOLD = similarity.THRESHOLD


def likeness(one: str, other: str) -> float:
    """From 0 to 1, where `THRESHOLD` is enough for a merge."""
    return similarity.similarity(similarity.profile_of(one), similarity.profile_of(other))


def says_the_same(one: str, other: str) -> bool:
    return likeness(one, other) >= THRESHOLD


def group_texts(texts: Sequence[str], threshold: float = THRESHOLD) -> list[list[int]]:
    """The positions of the texts that say the same, in the order of first mention."""
    findings = [[Finding("", "", text, id=str(position))] for position, text in enumerate(texts)]
    groups = link(findings, RuleBook(), 0, threshold)
    return sorted(sorted(int(finding.id or 0) for finding in group) for group in groups)
