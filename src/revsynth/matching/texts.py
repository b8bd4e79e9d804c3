"""Whether two texts say the same, for callers that have words but no findings.

Importing this is slow, so code on the hook's path imports it where it is used.
"""

from revsynth.matching.profiles import Profile, wording_of
from revsynth.matching.scorer import THRESHOLD, score

__all__ = ["THRESHOLD", "likeness", "says_the_same"]


def likeness(one: str, other: str) -> float:
    """From 0 to 1, where `THRESHOLD` is enough for a merge."""
    return score(Profile(wording_of(one)), Profile(wording_of(other)))


def says_the_same(one: str, other: str) -> bool:
    return likeness(one, other) >= THRESHOLD
