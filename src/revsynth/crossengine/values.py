"""Whether two sentences put different things in a place that holds only one."""

from revsynth.crossengine.alignment import Side
from revsynth.crossengine.quantities import is_comparable
from revsynth.crossengine.sentence import BE, Sentence, Word
from revsynth.crossengine.vocabulary import vocabulary

_LONGEST_VALUE = 4


def give_other_values(ours: Side, theirs: Side) -> bool:
    if any(
        a.sentence.has("only") and not a.unmatched and b.adds_to_list
        for a, b in ((ours, theirs), (theirs, ours))
    ):
        return True
    values = _value_of(ours), _value_of(theirs)
    sides = list(zip((ours, theirs), values, strict=True))
    if not _are_rivals(*values) or any(_is_one_of_many(side.sentence, value[0]) for side, value in sides):
        return False
    are_choices = any(
        vocabulary().are_choices(a.sense, b.sense) for a in ours.unmatched for b in theirs.unmatched
    )
    if all(_is_in_subject(side.sentence, value[0]) for side, value in sides):
        # Two subjects can do the same, but only one is the default, or has a part such as the client's.
        is_sole = are_choices or all(side.sentence.has("default") for side, _ in sides)
        return is_sole and all(_ends_subject(side.sentence, value[-1]) for side, value in sides)
    if are_choices:
        return True
    if not all(_is_one_run(side, value) for side, value in sides):
        return False
    named = [any(word.is_name for word in value) for value in values]
    if any(named):
        # The capital letter of a sentence's first word may be a name's too.
        are_names = all(
            is_name or value[0].position == 0 for is_name, value in zip(named, values, strict=True)
        )
        return are_names or not ours.places_of(values[0]).isdisjoint(theirs.places_of(values[1]))
    # Other words may be synonyms that the vocabulary lacks. That is likely for verbs, and in a rewording.
    return _rest_of(ours) == _rest_of(theirs) and not any(
        _is_verb(side.sentence, value[0]) for side, value in sides
    )


def _value_of(side: Side) -> list[Word]:
    return [word for word in side.unmatched if word.sense not in vocabulary().implied] or side.unmatched


def _are_rivals(ours: list[Word], theirs: list[Word]) -> bool:
    numbers = ((a.quantity, b.quantity) for a in ours for b in theirs if a.quantity and b.quantity)
    are_short = all(0 < len(value) <= _LONGEST_VALUE for value in (ours, theirs))
    return are_short and all(is_comparable(a, b) for a, b in numbers)


def _is_one_of_many(sentence: Sentence, value: Word) -> bool:
    """A parser that supports one thing may support another."""
    is_single = sentence.has("only", "default") or any(word.quantity for word in sentence.words)
    near = sentence.words[: value.position] if value.position > 1 else sentence.words
    return not is_single and any(word.text in vocabulary().open_verbs and word is not value for word in near)


def _follows_verb(sentence: Sentence, word: Word) -> bool:
    earlier = sentence.words[1 : word.position]
    return any(each.text in BE or (each.kind != "grammar" and sentence.may_be_verb(each)) for each in earlier)


def _is_verb(sentence: Sentence, word: Word) -> bool:
    is_first_verb = word.position > 0 and sentence.may_be_verb(word) and not _follows_verb(sentence, word)
    return is_first_verb or sentence.is_passive(word)


def _is_in_subject(sentence: Sentence, word: Word) -> bool:
    return not _follows_verb(sentence, word) and not _is_verb(sentence, word)


def _ends_subject(sentence: Sentence, word: Word) -> bool:
    following = sentence.words[word.position + 1 : word.position + 2]
    return any(
        each.text in BE or (each.text.endswith("s") and sentence.may_be_verb(each)) for each in following
    )


def _is_one_run(side: Side, value: list[Word]) -> bool:
    inside = range(value[0].position, value[-1].position)
    return not any(word.position in inside for word in side.shared if word.kind == "content")


def _rest_of(side: Side) -> list[str]:
    """The meanings of the words before and after its unmatched ones."""
    words, value = side.sentence.words, side.unmatched
    rest = (*words[: value[0].position], *words[value[-1].position + 1 :])
    return [word.key for word in rest if word.kind != "light" and word.text not in ("a", "an", "the")]
