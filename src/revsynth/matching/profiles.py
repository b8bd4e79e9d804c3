"""What the matcher keeps of a finding: its weighted terms, the names it quotes and the faults it means."""

import math
import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from revsynth.matching.concepts import Concept, concepts_for, cues_in, main_concepts
from revsynth.matching.lexicon import lexicon
from revsynth.matching.subject import linter_concepts
from revsynth.matching.tokens import tokens_of, without_asides
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook

# The weight of a term that many unrelated findings use; others weigh 1.
_WEAK = 0.5
# A finding opens with its claim and goes on to consequences and advice: by this word, weights have halved.
_HALF_LIFE = 50
# Names of the language's own things, which do not say what in the code is at fault.
_NO_SUBJECT = re.compile(r"\w*(?:Error|Exception)|(?i:none|null|nil|undefined|true|false|await|async|with)")


class Vector(Struct, frozen=True):
    weights: dict[str, float]
    # The sum of the squared weights.
    mass: float


class Profile(Struct, frozen=True):
    text: str
    # The terms in the order of the text.
    sequence: tuple[str, ...]
    terms: Vector
    # The terms outside code.
    prose: Vector
    # The terms of each name that it quotes.
    names: frozenset[frozenset[str]]
    # The faults that it is about, without broad ones.
    concepts: frozenset[Concept]
    # The terms that only say which fault it is.
    cues: frozenset[str]
    cwes: frozenset[int] = frozenset()
    lines: tuple[int, int] | None = None
    by_linter: bool = False


@lru_cache(maxsize=1024)
def profile_of(text: str, known: tuple[Concept, ...] = ()) -> Profile:
    """`known` are the concepts that a rule or a CWE has given away."""
    text = without_asides(text)
    found = cues_in(text)
    cues = frozenset(lexicon().term(each) for stems in found.values() for each in stems)
    terms: dict[str, float] = {}
    prose: dict[str, float] = {}
    sequence: list[str] = []
    names = set()
    common = lexicon().common
    for position, token in enumerate(tokens_of(text)):
        emphasis = _HALF_LIFE / (_HALF_LIFE + position)
        sequence += token.terms
        for term in token.terms:
            weight = emphasis * _WEAK if term in common else emphasis
            terms.setdefault(term, weight)
            if not token.is_code:
                prose.setdefault(term, weight)
        for term in token.compounds:
            terms.setdefault(term, emphasis * _WEAK)
        if token.is_code and not cues.issuperset(token.terms) and not _NO_SUBJECT.fullmatch(token.text):
            names.add(frozenset(token.terms))
    for concept in (*known, *found):
        terms[f"#{concept.name}"] = prose[f"#{concept.name}"] = _WEAK
    concepts = frozenset([each for each in known if not each.broad] or main_concepts(text, found))
    return Profile(text, tuple(sequence), _vector(terms), _vector(prose), frozenset(names), concepts, cues)


def profile(finding: Finding, book: RuleBook) -> Profile:
    rule = book.rule_of(finding)
    known = linter_concepts(finding, rule) if finding.tool else concepts_for(finding.cwes)
    text = f"{finding.title}: {finding.description}" if finding.title else finding.description
    return replace(
        profile_of(text, tuple(known)),
        cwes=frozenset(cwe for cwe in (rule.cwes if rule else finding.cwes) if not concepts_for([cwe])),
        lines=(finding.line, finding.end_line or finding.line) if finding.line else None,
        by_linter=finding.tool is not None,
    )


def _vector(weights: dict[str, float]) -> Vector:
    return Vector(weights, math.fsum(weight * weight for weight in weights.values()))
