"""Numbers and versions in prose, and whether two statements disagree about them."""

import re
from decimal import Decimal
from itertools import product
from typing import NamedTuple

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: str(number) for number, word in enumerate(_WORDS.split())}
# For each dimension: spellings, and their size in its smallest unit.
_SCALES = {
    "time": {
        "ms millisecond": 1,
        "s sec second": 1000,
        "min minute": 60_000,
        "h hr hour": 3_600_000,
        "day": 86_400_000,
        "week": 7 * 86_400_000,
        "month": 30 * 86_400_000,
        "year": 12 * 30 * 86_400_000,
    },
    "size": {
        "byte": 1,
        "kb kib kilobyte": 2**10,
        "mb mib megabyte": 2**20,
        "gb gib gigabyte": 2**30,
        "tb tib": 2**40,
    },
    "share": {"% percent": 1},
    "": {"k thousand": 10**3, "million": 10**6, "billion": 10**9},
}
_UNITS = {
    unit: (dimension, size)
    for dimension, scale in _SCALES.items()
    for spellings, size in scale.items()
    for unit in spellings.split()
}
_QUANTITY = re.compile(
    rf"(?<![\w.])(?:v|version )?(\d{{1,12}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,9}}){{0,3}}|{'|'.join(_NUMBER_WORDS)})"
    rf"(?:[ -]?({'|'.join(sorted(_UNITS, key=len, reverse=True))})s?|\.?x)?(?!\w)",
    re.IGNORECASE | re.ASCII,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_QUANTITIES = 20


class Quantity(NamedTuple):
    # As written, without separators.
    digits: str
    # Empty for a bare number or a version.
    dimension: str = ""
    amount: Decimal | None = None


def take_quantities(text: str) -> tuple[str, tuple[Quantity, ...]]:
    """The text without them, and the quantities."""
    found = tuple(map(_quantity, _QUANTITY.finditer(text)))
    return _QUANTITY.sub(" ", text), found[:_MOST_QUANTITIES]


def disagree(ours: tuple[Quantity, ...], theirs: tuple[Quantity, ...]) -> bool:
    """Each has a quantity that the other lacks. One that only adds a quantity is more detailed."""
    only_ours = [a for a in ours if not any(_is_equal(a, b) for b in theirs)]
    only_theirs = [b for b in theirs if not any(_is_equal(a, b) for a in ours)]
    return any(_is_comparable(a, b) for a, b in product(only_ours, only_theirs))


def _quantity(found: re.Match[str]) -> Quantity:
    digits = _NUMBER_WORDS.get(found[1].lower(), found[1].replace(",", ""))
    unit = _UNITS.get((found[2] or "").lower())
    if unit is None or digits.count(".") > 1:
        return Quantity(digits, "year" if _YEAR.fullmatch(found[0]) else "")
    amount = Decimal(digits) * unit[1]
    return Quantity(digits, unit[0], amount) if unit[0] else Quantity(str(int(amount)))


def _is_equal(one: Quantity, other: Quantity) -> bool:
    if one.amount is not None and other.amount is not None:
        return (one.dimension, one.amount) == (other.dimension, other.amount)
    # Version 3 takes in 3.11, which takes in 3.11.2.
    return all(a == b for a, b in zip(one.digits.split("."), other.digits.split("."), strict=False))


def _is_comparable(one: Quantity, other: Quantity) -> bool:
    """A year says nothing against a version, nor a size against a time."""
    if "year" in (one.dimension, other.dimension):
        return all(each.digits.isdecimal() and len(each.digits) > 2 for each in (one, other))
    return one.dimension == other.dimension or not (one.dimension and other.dimension)
