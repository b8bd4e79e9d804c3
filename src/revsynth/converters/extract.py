"""Find the JSON in a reviewer's output: alone, one value a line, fenced, among log lines, or cut short."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from revsynth.errors import RevsynthError

DEPTH_LIMIT = 200

_START = re.compile(r'\{\s*"|\[\s*\{|^\[\s*\](?=[ \t]*\r?$)|^[ \t]*[\[{]\s*\Z', re.MULTILINE)
# A string that never ends runs to the end, so that no quote is scanned twice.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
# All that follows the place where a cut value stops making sense.
_STUMP = re.compile(r"[\w.+\\-]{0,12}[`\s]{0,80}\Z")
_FENCE = re.compile(r"\s{0,80}+(?:`{3,9}(?:json\w?)?\s{0,80})?", re.IGNORECASE)
# Code Climate ends each value with a NUL, and a JSON sequence starts each with a record separator.
_SEPARATOR = re.compile(r"[\0\x1e ,]{0,4}")
_CUT = "the output is cut short"
_LONGEST_LEAD = 300
_SURROGATE_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_FINDING_LISTS = {
    '"Issues"',
    '"offenses"',
    '"warnings"',
    '"errors"',
    '"matches"',
    '"vulnerabilities"',
    '"Vulnerabilities"',
    '"Misconfigurations"',
    '"Secrets"',
    '"violations"',
    '"vulns"',
    '"findings"',
    '"results"',
    '"messages"',
    '"suppressedMessages"',
    '"diagnostics"',
    '"generalDiagnostics"',
    '"comments"',
    '"key_issues_to_review"',
    '"code_suggestions"',
}
# Each syntax error costs a pass over the text before it.
_MOST_ERRORS = 200
_DECODER = json.JSONDecoder(strict=False)


class Document(Struct, frozen=True):
    value: Any
    # The start of what precedes it on its first line.
    lead: str = ""
    # Why it is incomplete. `value` then holds what was whole before the fault.
    fault: str | None = None

    @property
    def starts_line(self) -> bool:
        return bool(_FENCE.fullmatch(self.lead))

    @property
    def is_cut(self) -> bool:
        return self.fault == _CUT


def whole_document(data: bytes) -> Document | None:
    """The quick way, for input that is one well-formed UTF-8 object or array."""
    try:
        value = msgspec.json.decode(data)
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        return None
    _refuse_deep_nesting(data)
    return Document(value) if isinstance(value, dict | list) else None


def documents_in(text: str) -> list[Document]:
    if whole := whole_document(text.encode(errors="replace")):
        return [whole]
    return list(_Scanner(text).documents())


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = _SURROGATE_ESCAPE.sub(lambda escape: escape[1] or "\ufffd", text)
        self._mended: str | None = None

    def documents(self) -> Iterator[Document]:
        text, start, end, line_start, errors, lead = self._text, 0, 0, 0, 0, ""
        while found := _START.search(text, end):
            previous, start = start, found.end() - len(found[0].lstrip())
            line_start = text.rfind("\n", previous, start) + 1 or line_start
            # Values may follow each other on one line, and each then stands where the first does.
            if not (end and _SEPARATOR.fullmatch(text, end, start)):
                lead = text[line_start : min(start, line_start + _LONGEST_LEAD)].lstrip("\0\x1e")
            fault = None
            try:
                value, end = _decoded(text, start)
            except json.JSONDecodeError as error:
                errors += 1
                value, end, fault = self._recovered(start, error)
            if errors > _MOST_ERRORS:
                yield Document(None, fault="its JSON has too many syntax errors")
                return
            # In the middle of other text, an empty list is somebody's example.
            if value != [] or fault or _is_first_or_last(text, start, end):
                yield Document(value, lead, fault)

    def _recovered(self, start: int, error: json.JSONDecodeError) -> tuple[Any, int, str | None]:
        """What can be saved of a faulty value, where to go on looking, and the fault that remains."""
        text = self._text
        if text[start : error.pos + 1].rstrip("]} \t\r\n").endswith(","):
            if self._mended is None:
                rest = _TRAILING_COMMA.sub(lambda match: match[1] or " ", text[start:])
                self._mended = text[:start] + rest
            try:
                return *_decoded(self._mended, start), None
            except json.JSONDecodeError as later:
                text, error = self._mended, later
        is_cut = error.msg.startswith("Unterminated") or _STUMP.match(text, error.pos)
        fault = _CUT if is_cut else f"its JSON is broken at line {error.lineno}: {error.msg}"
        return _whole_part(text[start : error.pos]), len(text) if is_cut else max(error.pos, start + 1), fault


def _is_first_or_last(text: str, start: int, end: int) -> bool:
    return bool(_FENCE.fullmatch(text, 0, start) or _FENCE.fullmatch(text, end))


def _decoded(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        raise RevsynthError("its JSON holds a number that is too long to read") from error
    _refuse_deep_nesting(text[start:end].encode(errors="replace"))
    return value, end


def _whole_part(text: str) -> Any:
    """Close the value after its last whole finding, so that half a finding is never read."""
    closers, key = "", ""
    # The depth of the open list of findings. A bare list counts as one, except in an item that has its own.
    bare_list = findings_list = 1 if text.startswith("[") else 0
    end, ending = 0, ""
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            closers = ("]" if token[0] == "[" else "}") + closers
            if len(closers) > DEPTH_LIMIT:
                raise _too_deep()
            if token[0] == "[" and key in _FINDING_LISTS and findings_list <= bare_list:
                findings_list = len(closers)
        elif token[0] in "]}":
            closers = closers[1:]
            if len(closers) < findings_list or len(closers) == bare_list:
                findings_list = bare_list if len(closers) == bare_list else 0
        key = token[0]
        if (len(closers) == findings_list and key in "[]}") or (not findings_list and key in "]}"):
            end, ending = token.end(), closers
    try:
        return _DECODER.decode(text[:end] + ending)
    except ValueError:
        return None


def _refuse_deep_nesting(data: bytes) -> None:
    """Reduce valid JSON to its brackets, then peel off one level a pass."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = re.sub(rb'"[^"]*"', b"", data.translate(_AS_SQUARE, _NOT_STRUCTURE).replace(b'""', b""))
    for _ in range(DEPTH_LIMIT):
        brackets = brackets.replace(b"[]", b"")
        if not brackets:
            return
    raise _too_deep()


def _too_deep() -> RevsynthError:
    return RevsynthError(f"its JSON is nested deeper than the limit of {DEPTH_LIMIT} levels")
