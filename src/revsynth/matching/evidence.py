"""Say why findings were merged."""

from collections.abc import Sequence

from revsynth.matching.advisories import advisory_keys
from revsynth.matching.pairing import why_paired
from revsynth.matching.repeats import is_vaguer, repeat_key
from revsynth.matching.similarity import THRESHOLD, profile, shared_evidence, similarity
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook


def why_merged(member: Finding, others: Sequence[Finding], book: RuleBook) -> tuple[Finding, str]:
    """The other member that it is most clearly tied to, and how."""
    for other in others:
        if shared := set(advisory_keys(member)).intersection(advisory_keys(other)):
            return other, f"the same advisory, {min(shared)[1]}, for the package {member.package}"
        if (key := repeat_key(member)) == repeat_key(other):
            return (
                other,
                f"one engine gave both the id {member.id}"
                if key == (member.engine, member.id)
                else "the same finding, given twice",
            )
        if is_vaguer(member, other) or is_vaguer(other, member):
            return other, "the same result, in two of its linter's formats"
    for other in others:
        if member.tool and other.tool and (reason := why_paired(member, other, book)):
            return other, f"{reason}; {_distance(member, other)}"
    ours = profile(member, book)
    other = max(others, key=lambda other: similarity(ours, profile(other, book)))
    theirs = profile(other, book)
    likeness = f"likeness {similarity(ours, theirs):.2f}, where {THRESHOLD:g} is enough"
    return other, "; ".join(filter(None, (shared_evidence(ours, theirs), likeness, _distance(member, other))))


def _distance(one: Finding, other: Finding) -> str:
    if one.line is None or other.line is None:
        return "neither has a line"
    return "same line" if one.line == other.line else f"lines {one.line} and {other.line}"
