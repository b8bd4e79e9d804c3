"""Find which of several engines' statements say the same, and which contradict each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from revsynth.crossengine.stance import Difference, Stance, difference, stance_of
from revsynth.matching.linkage import link
from revsynth.matching.similarity import profile_of, similarity
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook

# Answers to one question share its words whatever they say, so they need more in common than findings do.
_THRESHOLD = 0.5
# Bounds the work when thousands of statements differ only in a number.
_MOST_RIVALS = 40
_CONTRADICTIONS: dict[Difference | None, str] = {"number": "a different number", "sense": "the opposite"}


class Statement(NamedTuple):
    engine: str
    text: str


@dataclass(eq=False)
class Claim:
    """Statements that say the same."""

    # Their positions in the list given.
    places: list[int] = field(default_factory=list)
    engines: set[str] = field(default_factory=set)
    stances: set[Stance] = field(default_factory=set)
    # Each claim of another engine that contradicts it, and how.
    rivals: list[tuple["Claim", str]] = field(default_factory=list)


def claims_of(statements: Sequence[Statement]) -> list[Claim]:
    """In the order of first mention, with rivals next to each other."""
    stances = [stance_of(statement.text) for statement in statements]
    subjects: dict[str, list[Finding]] = {}
    for place, (each, stance) in enumerate(zip(statements, stances, strict=True)):
        subject = stance.subject or each.text
        subjects.setdefault(subject, []).append(Finding("", "", subject, id=str(place)))
    topics = link(list(subjects.values()), RuleBook(), 0, _THRESHOLD)
    claims = []
    for places in sorted(sorted(int(each.id or 0) for each in topic) for topic in topics):
        positions = _positions(places, statements, stances)
        _find_rivals(positions)
        claims += positions
    return claims


def without_repeats(statements: Sequence[Statement]) -> list[tuple[str, set[str]]]:
    """Each claim in its most detailed words, and the engines that made it."""
    return [
        (max((statements[place].text for place in claim.places), key=len), claim.engines)
        for claim in claims_of(statements)
    ]


def _positions(places: list[int], statements: Sequence[Statement], stances: list[Stance]) -> list[Claim]:
    """Split the statements on one topic. One engine's two are two things, unless they are word for word."""
    claims: list[Claim] = []
    by_text: dict[str, Claim] = {}
    for place in places:
        (engine, text), stance = statements[place], stances[place]
        key = " ".join(text.casefold().split()).rstrip(".")
        if key not in by_text:
            fitting = (
                c for c in claims[-_MOST_RIVALS:] if engine not in c.engines and not _difference({stance}, c)
            )
            best = max(fitting, key=lambda claim: _likeness(stance, claim), default=None)
            if best is None:
                claims.append(best := Claim())
            by_text[key] = best
        by_text[key].places.append(place)
        by_text[key].engines.add(engine)
        by_text[key].stances.add(stance)
    return claims


def _find_rivals(claims: list[Claim]) -> None:
    """An engine that makes both of two claims holds them compatible, as of two versions."""
    for number, claim in enumerate(claims):
        for other in claims[number + 1 : number + _MOST_RIVALS]:
            if not claim.engines & other.engines and (
                how := _CONTRADICTIONS.get(_difference(claim.stances, other))
            ):
                claim.rivals.append((other, how))
                other.rivals.append((claim, how))


def _difference(stances: set[Stance], claim: Claim) -> Difference | None:
    found = {difference(a, b) for a in stances for b in claim.stances}
    return min((each for each in found if each), default=None)


def _likeness(stance: Stance, claim: Claim) -> float:
    return max(similarity(profile_of(stance.subject), profile_of(each.subject)) for each in claim.stances)
