"""Coerce the loosely typed values in reviewers' output. Nothing here raises: an odd value reads as absent."""

import math
import re
import unicodedata
from typing import Any

from revsynth.model import Severity

Json = dict[str, Any]

_LARGEST_POSITION = 2**31 - 1
_SEVERITY_WORDS: dict[Severity, str] = {
    "critical": "critical blocker blocking p0",
    "high": "high important major error severe serious fatal p1",
    "medium": "medium suggestion moderate warning warn normal p2",
    "low": "low question minor nit nitpick trivial info information informational note style hint pre p3",
}
_SEVERITIES = {word: severity for severity, words in _SEVERITY_WORDS.items() for word in words.split()}
_NEGATED = re.compile(r"\bno[nt][-_ ]?(?:blocking|critical|important)")
_CONFIDENCE_WORDS = {
    "certain": 0.95,
    "confirmed": 0.95,
    "very high": 0.95,
    "high": 0.9,
    "likely": 0.8,
    "medium": 0.7,
    "moderate": 0.7,
    "plausible": 0.6,
    "low": 0.4,
    "very low": 0.2,
}
_NUMBER = r"(\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})"
_SHARE = re.compile(rf"{_NUMBER}\s*(?:(%)|/\s*{_NUMBER})?")
_CWE = re.compile(r"\bcwe[-_: /]?0*(\d{1,4})\b", re.IGNORECASE)


def as_object(value: object) -> Json:
    return value if type(value) is dict else {}


def as_list(value: object) -> list[Any]:
    return value if type(value) is list else []


def as_objects(value: object) -> list[Json]:
    return [item for item in as_list(value) if type(item) is dict]


def as_text(value: object) -> str | None:
    if type(value) is str:
        return value.strip() or None
    if type(value) in (int, float):
        return str(value)
    if type(value) is list:
        return "\n".join(item.strip() for item in value if type(item) is str).strip() or None
    return None


def as_texts(value: object) -> tuple[str, ...]:
    items = value if type(value) is list else [value]
    return tuple(text for item in items if (text := as_text(item)))


def as_url(value: object) -> str | None:
    """Only web addresses: reports turn these into links."""
    text = as_text(value)
    return text if text and re.fullmatch(r"https?://[^\s\x00-\x1f<>\"]+", text) else None


def as_number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_position(value: object, *, first: int = 1) -> int | None:
    """A line or column counted from 1, given one counted from `first`."""
    if value is None:
        return None
    if type(value) is not int:
        number = as_number(value)
        if number is None:
            return None
        value = int(number)
    position = value + 1 - first
    return position if 1 <= position <= _LARGEST_POSITION else None


def as_severity(value: object) -> Severity | None:
    text = unicodedata.normalize("NFKC", as_text(value) or "").lower()
    words = re.findall(r"[a-z0-9]+", _NEGATED.sub("low", text))
    return next((_SEVERITIES[word] for word in words if word in _SEVERITIES), None)


def as_confidence(value: object, *, percent_scale: bool = False) -> float | None:
    """Read 0.85, 85, "85%", "8/10" or "high". A bare 1 is 1% on a percent scale and certainty otherwise."""
    text = (as_text(value) or "").lower()
    share = _SHARE.fullmatch(text)
    if not share:
        return _CONFIDENCE_WORDS.get(re.sub(r"[-_]", " ", text))
    number = float(share[1].replace(",", "."))
    if share[3]:
        number /= float(share[3].replace(",", ".")) or 1
    elif share[2] or number > 1 or (percent_scale and text == "1"):
        number /= 100
    return round(min(number, 1.0), 4)


def cwes_in(*texts: str | None) -> tuple[int, ...]:
    return tuple(sorted({int(number) for text in texts if text for number in _CWE.findall(text)}))
