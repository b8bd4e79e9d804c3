"""The code around a changed file that a reviewer would open: what it imports, who uses it, and its tests."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from revsynth.source.diff import FileChange
from revsynth.source.edits import split_lines

_MOST_LINES = 500
_SMALL_FILE = 100
_AROUND_HUNK = 25
_LONGEST_LINE = 300
_MOST_DEPENDENCIES, _MOST_USAGES, _MOST_TESTS = 5, 10, 2

_IMPORT = re.compile(
    r"^[ \t]*(?:from|import|use|using|require|#include|export .*from|.*\brequire\()[^\n]*", re.MULTILINE
)
_DEFINITION = re.compile(
    r"\b(?:def|class|function|func|fn|interface|struct|enum|type|export const) +([A-Za-z]\w{3,})"
)
_TEST_PATH = re.compile(r"(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-]|$)|Tests?\.")

Relationship = Literal["itself", "dependency", "usage", "test"]


@dataclass(frozen=True)
class Excerpt:
    path: str
    relationship: Relationship
    # Each starts with its line number.
    lines: tuple[str, ...]


def related_code(change: FileChange, sources: Mapping[str, str]) -> list[Excerpt]:
    """The most useful first, within a budget of lines."""
    excerpts, room = [], _MOST_LINES
    for excerpt in _candidates(change, sources):
        if room and excerpt.lines:
            excerpts.append(Excerpt(excerpt.path, excerpt.relationship, excerpt.lines[:room]))
            room -= len(excerpts[-1].lines)
    return excerpts


def _candidates(change: FileChange, sources: Mapping[str, str]) -> Iterator[Excerpt]:
    text = sources.get(change.path, "")
    others = {path: content for path, content in sources.items() if path != change.path}
    lines = split_lines(text)
    if change.old_path is not None:  # The diff of a new file shows all of it.
        near = {
            n
            for hunk in change.hunks
            for n in range(hunk.start - _AROUND_HUNK, hunk.start + hunk.count + _AROUND_HUNK)
        }
        yield Excerpt(change.path, "itself", _numbered(lines, near)[: _MOST_LINES // 2])

    imported = set(re.findall(r"[\w-]+", " ".join(_IMPORT.findall(text))))
    dependencies = (path for path in others if _module_name(path) in imported and not _TEST_PATH.search(path))
    for path in islice(dependencies, _MOST_DEPENDENCIES):
        yield _outline(path, "dependency", others[path], _DEFINITION)

    names = sorted({_module_name(change.path), *_DEFINITION.findall(text)[:50]})
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
    users = [
        path
        for path, content in others.items()
        if _module_name(change.path) in content and mention.search(content)
    ]
    for path in islice((path for path in users if not _TEST_PATH.search(path)), _MOST_USAGES):
        mentions = [n for n, line in enumerate(split_lines(others[path]), 1) if mention.search(line)][:4]
        yield Excerpt(
            path, "usage", _numbered(split_lines(others[path]), set(mentions), whole_if_small=False)
        )
    tests = sorted(filter(_TEST_PATH.search, users), key=lambda path: _module_name(change.path) not in path)
    for path in tests[:_MOST_TESTS]:
        yield _outline(path, "test", others[path], mention)


def _module_name(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] or name
    return posixpath.basename(folder) or stem if stem in ("__init__", "index", "mod") else stem


def _outline(path: str, relationship: Relationship, text: str, wanted: re.Pattern[str]) -> Excerpt:
    lines = split_lines(text)
    numbers = {n + after for n, line in enumerate(lines, 1) if wanted.search(line) for after in (0, 1)}
    return Excerpt(path, relationship, _numbered(lines, numbers)[:_SMALL_FILE])


def _numbered(lines: list[str], wanted: set[int], *, whole_if_small: bool = True) -> tuple[str, ...]:
    is_whole = whole_if_small and len(lines) <= _SMALL_FILE
    return tuple(
        f"{n:>5}  {line[:_LONGEST_LINE]}"
        for n, line in enumerate(lines, 1)
        if line.strip() and (is_whole or n in wanted)
    )
