"""Split a statement into what it is about and the position it takes, so that opposites can meet."""

import re
from dataclasses import dataclass
from typing import Literal

from revsynth.crossengine.quantities import Quantity, disagree, take_quantities
from revsynth.matching.tokens import tokens_of
from revsynth.matching.words import LONGEST_TEXT, spell_out_not, stem

# Both a number and the sense differ between "the maximum is 100" and "the minimum is 1": another subject.
Difference = Literal["number", "sense", "subject"]

# A word, and those that say the opposite.
_OPPOSITES = """
enable disable off, permit forbid forbidden prohibit disallow deny, accept reject refuse, require optional,
include exclude, introduce remove, increase decrease reduce, faster slower, fast slow, higher lower, high low,
larger smaller, large small, longer shorter, more less fewer, maximum minimum, better worse, cheap expensive,
easy hard difficult, before after, first last, ascending descending, synchronous asynchronous, sync async,
mutable immutable, safe unsafe, secure insecure, sensitive insensitive, compatible incompatible,
consistent inconsistent, valid invalid, stable unstable experimental, possible impossible, public private,
free paid, stateful stateless, eager lazy lazily, explicit implicit, automatic manual, true false, succeed fail
"""
_OPPOSITE_OF = {stem(word): words[0] for words in map(str.split, _OPPOSITES.split(",")) for word in words[1:]}
# These are filler in a finding, but take a side here.
_SAME_SIDE = {"allow": "permit", "add": "introduce", "mandatori": "require"}
_NEGATION = re.compile(
    r"no longer|fails? to|unable to|not|no|never|without|neither|non|lacks?|lacking|missing", re.IGNORECASE
)
_PIECE = re.compile(r"`[^`\n]{1,80}`|\b(?i:no longer|not only|fails? to|unable to)\b|\w+(?:\.\w+)*|[,;:.(]")
_SWITCHED_ON = re.compile(r"\b(?:turned on\b|on(?= by default))")
_UN_WORD = re.compile(r"un(?!der|i[ftq])([a-z]{3,}(?:ed|able))", re.IGNORECASE)
_CLAUSE_ENDS = frozenset((",", ";", ":", ".", "(", "and", "but", "so", "because"))
# How many terms after it a negation bears on.
_NEGATION_REACH = 2


@dataclass(frozen=True)
class Stance:
    # The statement without quantities and negations, and with one word for each pair of opposites.
    subject: str
    terms: frozenset[str]
    quantities: tuple[Quantity, ...]
    # The terms that each negation or opposite turns around.
    reversals: tuple[frozenset[str], ...]
    # The terms on each side of "than".
    compared: tuple[frozenset[str], frozenset[str]]


def stance_of(text: str) -> Stance:
    rest, quantities = take_quantities(_SWITCHED_ON.sub("enabled", spell_out_not(text[:LONGEST_TEXT])))
    words: list[str] = []
    reversals: list[set[str]] = []
    negated: set[str] | None = None
    for piece in _PIECE.findall(rest):
        if _NEGATION.fullmatch(piece):
            reversals.append(negated := set())
            continue
        if opposite := _opposite(piece):
            reversals.append({*_terms(opposite), opposite})
        words.append(opposite or _SAME_SIDE.get(stem(piece.lower()), piece))
        if piece.lower() in _CLAUSE_ENDS:
            negated = None
        elif negated is not None and len(negated) < _NEGATION_REACH:
            negated |= _terms(words[-1])
    subject = " ".join(words)
    before, _, after = subject.partition(" than ")
    return Stance(
        subject,
        _terms(subject) | {word.lower() for word in words},
        quantities,
        tuple(map(frozenset, reversals)),
        (_terms(before), _terms(after)),
    )


def difference(one: Stance, other: Stance) -> Difference | None:
    """What keeps two statements on one topic from saying the same, if anything."""
    # A negation in a clause that only one of them has contradicts nothing. Two cancel out.
    sides = ((one, other), (other, one))
    turns = sum(not terms.isdisjoint(b.terms) for a, b in sides for terms in a.reversals)
    is_opposite = (turns + _have_swapped_sides(one, other)) % 2
    if disagree(one.quantities, other.quantities):
        return "subject" if is_opposite else "number"
    return "sense" if is_opposite else None


def _opposite(word: str) -> str | None:
    prefixed = _UN_WORD.fullmatch(word)
    return prefixed[1] if prefixed else _OPPOSITE_OF.get(stem(word.lower()))


def _have_swapped_sides(one: Stance, other: Stance) -> bool:
    (left, right), (their_left, their_right) = one.compared, other.compared
    return bool((left - right) & (their_right - their_left) and (right - left) & (their_left - their_right))


def _terms(text: str) -> frozenset[str]:
    return frozenset(term for token in tokens_of(text) for term in token.terms)
