"""How alike two findings are: 0 if something tells them apart, `THRESHOLD` or more if they say the same."""

import math
from itertools import pairwise

from rapidfuzz.distance import OSA, Levenshtein

from revsynth.matching.lexicon import lexicon
from revsynth.matching.profiles import Profile, Vector, profile, profile_of
from revsynth.matching.tokens import tokens_of

__all__ = ["THRESHOLD", "Profile", "profile", "profile_of", "shared_evidence", "similarity"]

THRESHOLD = 0.34

# In a finding of at most this many terms, each of them matters.
_SHORT = 12
# A phrase in common is thin evidence, however short the texts are, so this much is added to both masses.
_DOUBT = 1.5
_SHORTEST_MISSPELLING = 6
_MOST_WORDS_SHOWN = 6


def similarity(one: Profile, other: Profile) -> float:
    if one.text == other.text and not (one.by_linter and other.by_linter and _are_apart(one, other)):
        return 1.0
    is_short = max(len(one.sequence), len(other.sequence)) <= _SHORT
    respelled = _misspellings(one, other) if is_short else {}
    if _is_told_apart(one, other, respelled, is_short):
        return 0.0
    doubt = _doubt_between_short(one, other) if is_short else _DOUBT
    # Names say where a fault is, and only the prose says which fault, so the prose counts twice.
    score = _cosine(one.terms, other.terms, respelled, doubt) / 2
    score += _cosine(one.prose, other.prose, respelled, doubt) / 2
    if _is_one_fault(one, other):
        return THRESHOLD + (1 - THRESHOLD) * score
    if one.by_linter and other.by_linter and _are_apart(one, other) and not one.names & other.names:
        return 0.0  # A linter's line is exact, so the same words on another line are another finding.
    if _name_other_things(one, other) and (is_short or _share_a_concept(one, other)):
        return 0.0 if is_short else score / 2
    return score


def shared_evidence(one: Profile, other: Profile) -> str:
    """What two findings have in common, as a short phrase for people."""
    faults = sorted(concept.name for concept in one.concepts & other.concepts)
    faults += [f"CWE-{cwe}" for cwe in sorted(one.cwes & other.cwes)]
    shared = {
        token.terms: token.text if token.is_code else token.text.lower()
        for token in tokens_of(one.text)
        if token.terms and all(term in other.terms.weights for term in token.terms)
    }
    weightiest = sorted(shared, key=lambda terms: -sum(one.terms.weights[term] for term in terms))
    words = [shared[terms] for terms in weightiest[:_MOST_WORDS_SHOWN]]
    parts = [f"both are about {', '.join(faults)}"] if faults else []
    parts += [f"shared words: {', '.join(words)}"] if words else []
    return "; ".join(parts) or "nothing in common"


def _cosine(one: Vector, other: Vector, respelled: dict[str, str], doubt: float) -> float:
    ours, theirs = one.weights, other.weights
    if respelled:
        ours = {respelled.get(term, term): weight for term, weight in ours.items()}
    shared = ours.keys() & theirs.keys()
    if not shared:
        return 0.0
    if len(shared) == min(len(ours), len(theirs)):
        doubt = 0
    # Unlike sum, fsum does not depend on the order of a set.
    product = math.fsum(ours[term] * theirs[term] for term in shared)
    return min(1.0, product / math.sqrt((one.mass + doubt) * (other.mass + doubt)))


def _doubt_between_short(one: Profile, other: Profile) -> float:
    """One shared phrase is only a common subject, such as "the cache key". A second says the same of it."""
    words = set(one.sequence).intersection(other.sequence) - lexicon().common - (one.cues & other.cues)
    joints = set(pairwise(one.sequence)).intersection(pairwise(other.sequence))
    if len(words) - sum(map(words.issuperset, joints)) + _share_a_concept(one, other) > 1:
        return 0
    return _DOUBT if bool(one.concepts) == bool(other.concepts) else 2 * _DOUBT


def _misspellings(one: Profile, other: Profile) -> dict[str, str]:
    """The words of `one` that `other` spells with one letter's difference. Names must be exact."""
    ours, theirs = (
        sorted(
            term
            for term in each.prose.weights.keys() - counterpart.terms.weights.keys()
            if len(term) >= _SHORTEST_MISSPELLING and term.isalpha()
        )
        for each, counterpart in ((one, other), (other, one))
    )
    return {a: b for a in ours for b in theirs if a[0] == b[0] and OSA.distance(a, b, score_cutoff=1) <= 1}


def _is_told_apart(one: Profile, other: Profile, respelled: dict[str, str], is_short: bool) -> bool:
    is_explicit = is_short or one.by_linter or other.by_linter
    if is_explicit and one.concepts and other.concepts and not one.concepts & other.concepts:
        return True
    return _fill_one_template(one, other, respelled, is_short)


def _fill_one_template(one: Profile, other: Profile, respelled: dict[str, str], is_short: bool) -> bool:
    """One sentence with a part exchanged: a null check and a length check, on `user` and on `order`."""
    ours = tuple(respelled.get(term, term) for term in one.sequence) if respelled else one.sequence
    first, second = sorted((ours, other.sequence))
    half = (len(first) + len(second) + 2) // 4  # Of their mean length, rounded.
    if Levenshtein.distance(first, second, score_cutoff=half) > half:
        return False
    telling = set(first) ^ set(second)
    if one.concepts & other.concepts:
        telling -= one.cues | other.cues
    if not is_short:
        telling &= frozenset().union(*one.names, *other.names)
    return any(
        telling.intersection(first[edit.src_start : edit.src_end])
        and telling.intersection(second[edit.dest_start : edit.dest_end])
        for edit in Levenshtein.opcodes(first, second)
    )


def _is_one_fault(one: Profile, other: Profile) -> bool:
    """A fault that both describe, where nothing suggests two instances of it."""
    shared = one.concepts & other.concepts
    if not shared and not one.cwes & other.cwes:
        return False
    if one.lines is None or other.lines is None:
        return _adds_nothing(one, other) or _adds_nothing(other, one)
    # One reviewer names a vulnerability's source and another its sink, and each points at either.
    is_vulnerability = not shared or any(concept.nature == "security" for concept in shared)
    if _are_apart(one, other):
        is_exact = one.by_linter and other.by_linter
        return (is_vulnerability or not is_exact) and not _name_other_things(one, other)
    # A type checker quotes types where a model quotes variables.
    quotes_otherwise = one.by_linter != other.by_linter and not any(concept.named for concept in shared)
    return is_vulnerability or quotes_otherwise or not _name_other_things(one, other)


def _share_a_concept(one: Profile, other: Profile) -> bool:
    return any(term[0] == "#" for term in one.prose.weights.keys() & other.prose.weights.keys())


def _adds_nothing(one: Profile, other: Profile) -> bool:
    return all(term in one.cues or term in other.terms.weights for term in one.sequence)


def _name_other_things(one: Profile, other: Profile) -> bool:
    return bool(one.names and other.names) and not (_mentions(one, other) or _mentions(other, one))


def _mentions(one: Profile, other: Profile) -> bool:
    return any(one.terms.weights.keys() >= name for name in other.names)


def _are_apart(one: Profile, other: Profile) -> bool:
    if one.lines is None or other.lines is None:
        return False
    return one.lines[0] > other.lines[1] or other.lines[0] > one.lines[1]
