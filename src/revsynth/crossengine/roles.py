"""Whether two sentences with the same words give them the same parts: who does what to whom."""

from itertools import combinations, pairwise
from typing import Literal

from revsynth.crossengine.alignment import Pair
from revsynth.crossengine.sentence import ARTICLES, BE, CONDITIONS, MODALS, Sentence, Word

Roles = Literal["same", "exchanged", "unclear"]

_DIRECTIONS = (
    ({"to", "into", "onto"}, {"from"}),
    ({"within", "per", "in", "inside"}, {"across", "outside", "between"}),
    ({"since", "from", "in"}, {"until"}),
    ({"for"}, {"against"}),
    ({"over"}, {"under"}),
)
# Within one of these sets, prepositions can stand for each other.
_ALIKE = (
    {"in", "within", "inside", "on", "at", "into", "onto", "to", "under", "during", "per", "of"},
    {"with", "via", "through", "by", "over", "as"},
    {"in", "as", "with"},
    {"on", "from", "via", "through"},
    {"for", "per", "of", "on", "to"},
    {"at", "on", "during", *CONDITIONS},
)
_POSSESSIVES = {"of", "in", "for", "'s"}


def compare_roles(one: Sentence, other: Sentence, pairs: list[Pair]) -> Roles:
    """`pairs` are the words that both have, in the order of the first sentence."""
    if _have_exchanged_prepositions(one, other, pairs) or _has_object_as_agent(one, other, pairs):
        return "exchanged"
    runs = _common_runs(pairs)
    verdicts = {
        _around(one, other, run)
        for number, run in enumerate(runs)
        if any(each[0][1].position > run[0][1].position for each in runs[:number])
        and any(each[0][1].position < run[0][1].position for each in runs[number + 1 :])
    }
    if "exchanged" in verdicts and not any(one.is_passive(a) != other.is_passive(b) for a, b in pairs):
        return "exchanged"
    if _have_other_prepositions(one, other, pairs):
        return "unclear"
    is_explained = "same" in verdicts or not (verdicts or _have_other_subjects(one, other, pairs))
    return "same" if is_explained else "unclear"


def have_opposite_directions(one: Sentence, other: Sentence, pairs: list[Pair]) -> bool:
    """As "to the primary" and "from the primary" have."""
    prepositions = [{one.preposition_of(a), other.preposition_of(b)} for a, b in pairs]
    return any(both & there and both & back for both in prepositions for there, back in _DIRECTIONS)


def _common_runs(pairs: list[Pair]) -> list[list[Pair]]:
    """Words that follow each other in both sentences move as one."""
    ranks = {position: rank for rank, position in enumerate(sorted(b.position for _, b in pairs))}
    runs: list[list[Pair]] = []
    for pair in pairs:
        if runs and ranks[pair[1].position] == ranks[runs[-1][-1][1].position] + 1:
            runs[-1].append(pair)
        else:
            runs.append([pair])
    return runs


def _around(one: Sentence, other: Sentence, run: list[Pair]) -> Roles:
    """For words whose left and right have changed places."""
    if any(one.is_passive(a) != other.is_passive(b) for a, b in run):
        return "same"
    ours, theirs = _frame(one, run[0][0], run[-1][0]), _frame(other, run[0][1], run[-1][1])
    if ours == theirs:
        return "same" if {"and", "or", ","} & ours[0] and {"and", "or", ","} & ours[1] else "exchanged"
    # "A is the B of C" may be turned into "C's B is A".
    is_turned = any("is" in a[0] and "is" in b[1] for a, b in ((ours, theirs), (theirs, ours)))
    added = (ours[0] | ours[1]) ^ (theirs[0] | theirs[1])
    is_compound = added <= _POSSESSIVES and not any(
        one.may_be_verb(a) and other.may_be_verb(b) for a, b in run
    )
    # "Load slows it" and "it slows under load" name the same cause.
    is_cause = bool(added) and added <= {"under", "during"}
    return "same" if is_turned or is_compound or is_cause else "unclear"


def _frame(sentence: Sentence, first: Word, last: Word) -> tuple[set[str], set[str]]:
    """The grammar words on either side of a run, up to the next content word."""
    frame: tuple[set[str], set[str]] = (set(), set())
    sides = (reversed(sentence.words[: first.position]), iter(sentence.words[last.position + 1 :]))
    for found, side in zip(frame, sides, strict=True):
        for word in side:
            if word.kind == "content":
                break
            if word.kind == "grammar" and word.text not in ARTICLES | MODALS:
                found.add("is" if word.text in BE else word.text)
    return frame


def _have_exchanged_prepositions(one: Sentence, other: Sentence, pairs: list[Pair]) -> bool:
    """As "from A to B" and "from B to A" have."""
    moves = {(one.preposition_of(a), other.preposition_of(b)) for a, b in pairs if a.kind == "content"}
    is_same_voice = not any(one.is_passive(a) != other.is_passive(b) for a, b in pairs)
    return any(
        first == second[::-1]
        and first[0] != first[1]
        and (all(first) or (is_same_voice and not {"of", "under", "during"} & {*first}))
        for first, second in combinations(moves, 2)
    )


def _have_other_prepositions(one: Sentence, other: Sentence, pairs: list[Pair]) -> bool:
    """As "built by A" and "built for A" have. Opposite directions are no such case: they contradict."""
    for (before_a, before_b), (a, b) in pairwise(pairs):
        both = {one.preposition_of(a), other.preposition_of(b)}
        follows = all(
            each.text_at(x.position + 1) == each.preposition_of(y)
            for each, x, y in ((one, before_a, a), (other, before_b, b))
        )
        if follows and len(both) == 2 and "" not in both and not any(both <= alike for alike in _ALIKE):
            return not have_opposite_directions(one, other, pairs)
    return False


def _has_object_as_agent(one: Sentence, other: Sentence, pairs: list[Pair]) -> bool:
    """As in "A calls B" and "A is called by B"."""
    turned = [(b, a) for a, b in pairs]
    for active, passive, both in ((one, other, pairs), (other, one, turned)):
        for verb, participle in both:
            if passive.is_passive(participle) and not active.is_passive(verb) and active.may_be_verb(verb):
                agents = [
                    a for a, b in both if passive.preposition_of(b) == "by" and not active.preposition_of(a)
                ]
                if agents and all(agent.position > verb.position for agent in agents):
                    return True
    return False


def _have_other_subjects(one: Sentence, other: Sentence, pairs: list[Pair]) -> bool:
    """As "A uses B" and "B relies on A" have. A form of "be" or a leading preposition accounts for it."""
    content = [(a, b) for a, b in pairs if a.kind == "content"]
    if not content or any(
        each.has(*BE) or each.words[0].text in ("in", "with", "on", "for") for each in (one, other)
    ):
        return False
    ours, theirs = content[0], min(content, key=lambda pair: pair[1].position)
    return _is_past_verb(one, ours[0], theirs[0]) and _is_past_verb(other, theirs[1], ours[1])


def _is_past_verb(sentence: Sentence, subject: Word, word: Word) -> bool:
    between = sentence.words[subject.position + 1 : word.position]
    return any(each.kind != "grammar" and sentence.may_be_verb(each) for each in between)
