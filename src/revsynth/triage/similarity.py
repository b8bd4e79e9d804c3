"""How alike two findings' texts are."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import Stemmer

from revsynth.model import Finding
from revsynth.rules.book import RuleBook
from revsynth.rules.concepts import concepts_for, concepts_in

# Findings this alike say the same thing.
THRESHOLD = 0.33

_TOKEN = re.compile(r"`[^`\n]{1,80}`|\w+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_LOOKS_LIKE_CODE = re.compile(r"`|_|[a-z][A-Z]")
_FILLER_WORDS = """a an and are as at be but by can could for from has have if in into is it its may of on or
should so that the this to was when which will with would"""
_FILLER = frozenset(_FILLER_WORDS.split())
_stem = cache(Stemmer.Stemmer("english").stemWord)


@dataclass(frozen=True, slots=True)
class Profile:
    terms: frozenset[str]
    prose: frozenset[str]
    concepts: frozenset[str]


def profile_of(text: str, concepts: Sequence[str] = ()) -> Profile:
    terms, prose = set(), set()
    for token in _TOKEN.findall(text[:4000]):
        words = {_stem(word) for word in map(str.lower, _WORD.findall(token)) if word not in _FILLER}
        terms |= words
        if _LOOKS_LIKE_CODE.search(token):
            terms.add(token.strip("`").lower())
        else:
            prose |= words
    named = frozenset(concepts or (concept.name for concept in concepts_in(text[:4000])))
    return Profile(frozenset(terms), frozenset(prose), named)


def profile(finding: Finding, book: RuleBook) -> Profile:
    rule = book.rule_of(finding)
    named = [concept.name for concept in concepts_for(finding.cwes + (rule.cwes if rule else ()))]
    return profile_of(f"{finding.title or ''} {finding.description}", named)


def similarity(one: Profile, other: Profile) -> float:
    """Two faults on one line share their identifiers but not their other words, so those count twice."""
    if one.concepts and other.concepts and not one.concepts & other.concepts:
        return 0.0
    score = (_cosine(one.terms, other.terms) + _cosine(one.prose, other.prose)) / 2
    return max(score, THRESHOLD) if one.concepts & other.concepts else score


def shared_evidence(one: Profile, other: Profile) -> str:
    """What two findings have in common, as a short phrase for people."""
    concepts, words = sorted(one.concepts & other.concepts), sorted(one.terms & other.terms)
    parts = [f"both are about {', '.join(concepts)}"] if concepts else []
    parts += [f"shared words: {', '.join(words[:6])}"] if words else []
    return "; ".join(parts) or "nothing in common"


def _cosine(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / math.sqrt(len(one) * len(other)) if one and other else 0.0
