"""Say why findings were merged."""

from collections.abc import Sequence

from revsynth.matching.advisories import advisory_keys
from revsynth.matching.pairing import why_paired
from revsynth.matching.profiles import Profile, profile_of
from revsynth.matching.repeats import is_vaguer, repeat_key
from revsynth.matching.scorer import THRESHOLD, score
from revsynth.matching.tokens import Token
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook

_MOST_SHOWN = 6


def why_merged(member: Finding, others: Sequence[Finding], book: RuleBook) -> tuple[Finding, str]:
    """The other member that it is most clearly tied to, and how."""
    for other in others:
        if reason := _why_beyond_doubt(member, other):
            return other, reason
    for other in others:
        if member.tool and other.tool and (reason := why_paired(member, other, book)):
            return other, f"{reason}; {_distance(member, other)}"
    ours = profile_of(member, book)
    other = max(others, key=lambda other: score(ours, profile_of(other, book)))
    theirs = profile_of(other, book)
    likeness = f"likeness {score(ours, theirs):.2f}, where {THRESHOLD:g} is enough"
    return other, "; ".join([*_what_is_shared(ours, theirs), likeness, _distance(member, other)])


def _why_beyond_doubt(member: Finding, other: Finding) -> str | None:
    if member.package and (shared := set(advisory_keys(member)).intersection(advisory_keys(other))):
        return f"the same advisory, {min(shared)[1]}, for the package {member.package}"
    if member.file != other.file:
        return None
    if (key := repeat_key(member)) == repeat_key(other):
        is_by_id = key == (member.engine, member.id)
        return f"one engine gave both the id {member.id}" if is_by_id else "the same finding, given twice"
    if is_vaguer(member, other) or is_vaguer(other, member):
        return "the same result, in two of its linter's formats"
    return None


def _what_is_shared(one: Profile, other: Profile) -> list[str]:
    ours, theirs = one.wording, other.wording
    if ours.text == theirs.text:
        return ["the same words"]
    faults = sorted(concept.name for concept in ours.concepts & theirs.concepts)
    faults += [f"CWE-{cwe}" for cwe in sorted(one.cwes & other.cwes)]
    shared: dict[tuple[str, ...], Token] = {}
    for token in ours.tokens:
        if token.terms and all(term in theirs.terms for term in token.terms):
            shared.setdefault(token.terms, token)
    tokens = sorted(shared.values(), key=lambda token: -max(ours.terms[term] for term in token.terms))
    parts = {
        "both are about": faults,
        "both name": [f"`{token.text}`" for token in tokens if token.is_code],
        "shared words:": [token.text.lower() for token in tokens if not token.is_code],
    }
    return [f"{label} {', '.join(items[:_MOST_SHOWN])}" for label, items in parts.items() if items]


def _distance(one: Finding, other: Finding) -> str:
    if one.file != other.file:
        return f"posted on {one.file or 'the pull request'} and on {other.file or 'the pull request'}"
    if one.line is None or other.line is None:
        return "neither has a line" if one.line == other.line else "same file"
    return "same line" if one.line == other.line else f"lines {one.line} and {other.line}"
