"""Find the JSON in a reviewer's output: alone, one value a line, fenced, among log lines, or cut short."""

import json
import re
from dataclasses import dataclass
from typing import Any

import msgspec

from revsynth.errors import RevsynthError

DEPTH_LIMIT = 200

_START = re.compile(r'\{\s*"|\[\s*\{|^[ \t]*\[\s*\](?=[ \t]*\r?$)', re.MULTILINE)
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}"]', re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
_SURROGATE_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_FINDING_LISTS = {
    '"findings"',
    '"results"',
    '"messages"',
    '"diagnostics"',
    '"generalDiagnostics"',
    '"comments"',
    '"key_issues_to_review"',
    '"code_suggestions"',
}
# Each syntax error costs a pass over the text before it.
_MOST_ERRORS = 200
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Document:
    value: Any
    starts_line: bool = True
    # Why it is incomplete. `value` then holds what was whole before the fault.
    fault: str | None = None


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
    text = _SURROGATE_ESCAPE.sub(lambda escape: escape[1] or "\ufffd", text)
    documents, position, errors = [], 0, 0
    while errors < _MOST_ERRORS and (found := _START.search(text, position)):
        start = found.start() + len(found[0]) - len(found[0].lstrip())
        starts_line = _starts_line(text, start)
        try:
            value, position = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise _too_deep() from None
        except json.JSONDecodeError as error:
            errors += 1
            document, position = _recovered(text, start, error)
            documents.append(Document(document.value, starts_line, document.fault))
        except ValueError as error:
            raise RevsynthError(f"its JSON cannot be read: {error}") from error
        else:
            _refuse_deep_nesting(text[start:position].encode(errors="replace"))
            documents.append(Document(value, starts_line))
    if errors == _MOST_ERRORS:
        documents.append(Document(None, documents[-1].starts_line, "its JSON has too many syntax errors"))
    return documents


def _starts_line(text: str, position: int) -> bool:
    before = text[max(0, position - 40) : position].rpartition("\n")[2]
    return before.strip().lower() in ("", "```", "```json")


def _recovered(text: str, start: int, error: json.JSONDecodeError) -> tuple[Document, int]:
    """What can be saved of a faulty value, and where to go on looking."""
    if text[start : error.pos + 1].rstrip("]} \t\r\n").endswith(","):
        mended = _TRAILING_COMMA.sub(lambda match: match[1] or " ", text[start:])
        try:
            value, length = _DECODER.raw_decode(mended)
        except (ValueError, RecursionError):
            pass
        else:
            _refuse_deep_nesting(mended[:length].encode(errors="replace"))
            return Document(value), start + length
    is_cut = error.msg.startswith("Unterminated") or not text[error.pos : error.pos + 80].strip("` \t\r\n")
    fault = "the output is cut short" if is_cut else f"its JSON is broken at line {error.lineno}: {error.msg}"
    return Document(_whole_part(text[start : error.pos]), fault=fault), max(error.pos, start + 1)


def _whole_part(text: str) -> Any:
    """Close the value after its last whole finding, so that half a finding is never read."""
    # For each open bracket: its closer, whether it lists findings, and where its last whole item ends.
    stack: list[tuple[str, bool, int]] = []
    key = ""
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            lists_findings = token[0] == "[" and (not stack or key in _FINDING_LISTS)
            stack.append(("]" if token[0] == "[" else "}", lists_findings, token.end()))
            if len(stack) > DEPTH_LIMIT:
                raise _too_deep()
        elif token[0] in "]}" and len(stack) > 1:
            stack.pop()
            stack[-1] = (*stack[-1][:2], token.end())
        key = token[0]
    lists = [depth for depth, (_, lists_findings, _) in enumerate(stack) if lists_findings]
    ends_item = [depth for depth, (_, _, end) in enumerate(stack) if text[end - 1] in "]}"]
    kept = stack[: max(lists or ends_item or [0]) + 1]
    try:
        return _DECODER.decode(text[: kept[-1][2]] + "".join(closer for closer, _, _ in reversed(kept)))
    except (ValueError, IndexError):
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
