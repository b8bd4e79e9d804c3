"""Add to a JSON settings file, and leave its layout and its comments as they are."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence

from revsynth.system.values import Json

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_SEPARATORS = re.compile(r"[\s,:]*")
_FIRST_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()


def parse_settings(text: str) -> Json:
    """Raises `ValueError` unless the text is one JSON object, with or without comments."""
    try:
        settings = json.loads(_without_comments(text))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON: {error}") from error
    if not isinstance(settings, dict):
        raise ValueError("it is not a JSON object")
    return settings


def with_added(text: str, keys: Sequence[str], value: object) -> str:
    """The text with `value` under `keys`. A list is appended to one that is there; any other value that is there stays.

    The text must have passed `parse_settings`. Raises `ValueError` if what lies on the way has another type.
    """
    plain = _without_comments(text)
    start = plain.index("{")
    for depth, key in enumerate(keys):
        if plain[start] != "{":
            raise ValueError(f"{keys[depth - 1]!r} is not an object")
        members = dict(_members(plain, start))
        if key not in members:
            for outer in reversed(keys[depth:]):
                value = {outer: value}
            return _appended(text, plain, start, value, len(keys[:depth]))
        start = members[key]
    if not isinstance(value, list):
        return text
    if plain[start] != "[":
        raise ValueError(f"{keys[-1]!r} is not a list")
    return _appended(text, plain, start, value, len(keys))


def _without_comments(text: str) -> str:
    """Comments become spaces, so that every position stays true."""
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or re.sub(r"\S", " ", match[0]), text)


def _members(plain: str, start: int) -> Iterator[tuple[str, int]]:
    """Each key of the object that opens at `start`, with the position of its value."""
    position = _next_token(plain, start + 1)
    while plain[position] != "}":
        key, position = _DECODER.raw_decode(plain, position)
        position = _next_token(plain, position)
        yield key, position
        position = _next_token(plain, _DECODER.raw_decode(plain, position)[1])


def _next_token(plain: str, position: int) -> int:
    separators = _SEPARATORS.match(plain, position)
    return separators.end() if separators else position


def _appended(text: str, plain: str, start: int, more: object, depth: int) -> str:
    """The text with the content of `more` at the end of the object or list that opens at `start`."""
    present, end = _DECODER.raw_decode(plain, start)
    last = len(plain[: end - 1].rstrip())
    step = match[0] if (match := _FIRST_INDENT.search(plain)) else "  "
    # What follows the opening bracket is the new content and the closing bracket.
    added = textwrap.indent(json.dumps(more, indent=step)[1:], step * depth)
    comments = text[last : end - 1].rstrip()
    line_break = "\r\n" if "\r\n" in text else "\n"
    return text[:last] + ("," if present else "") + comments + added.replace("\n", line_break) + text[end:]
