"""Patterns that reviewers like to flag. Counting them tells a mistake from a convention."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_MOST_EXAMPLES = 3

# For each name, the first expression matches the code, and the second a finding about it.
_PATTERNS = {
    "string_concatenation_for_queries": (
        r"""(?:SELECT|INSERT INTO|UPDATE|DELETE FROM) [^\n]{0,200}(?:["'] *[+%]|\{\w)""",
        r"concatenat\w* .{0,60}(?:sql|quer)|(?:sql|quer).{0,60}concatenat",
    ),
    "broad_exception_handlers": (
        r"except(?: (?:Base)?Exception\b[^\n:]{0,30})?:|catch ?\((?:Exception|Throwable)\b",
        r"(?:broad|bare|blind|generic).{0,20}(?:except|catch)|catch\w* .{0,20}(?:all|generic) exception",
    ),
    "print_debugging": (
        r"\bprint\(|console\.log\(|System\.out\.print",
        r"\bprint\b.{0,40}\blog|console\.log|print (?:statement|call)",
    ),
    "untyped_escapes": (
        r": [Aa]ny\b|\bas any\b|type: ignore|@ts-ignore",
        r"`any`|\bany type|type: ignore|ts-ignore",
    ),
    "todo_comments": (r"\b(?:TODO|FIXME)\b", r"\b(?:todo|fixme)\b"),
    "percent_string_formatting": (r"""["'] % [\w(]|["']\.format\(""", r"f-string|%[- ]format|\.format\("),
    "wildcard_imports": (r"import \*|import [\w.]+\.\*", r"(?:wildcard|star) import"),
    "global_variables": (r"\n[ \t]+global \w", r"\bglobal (?:variable|state)"),
    "promise_chains": (r"\.then\(", r"\.then\b|promise chain"),
}


@dataclass(frozen=True)
class Pattern:
    name: str
    count: int
    # Each reads "file:line".
    examples: tuple[str, ...]

    def is_subject_of(self, text: str) -> bool:
        """Whether a finding's text is about this pattern."""
        return bool(re.search(_PATTERNS[self.name][1], text, re.IGNORECASE))


def count_patterns(sources: Mapping[str, str]) -> list[Pattern]:
    """Those that occur at all."""
    patterns = []
    for name, (in_code, _) in _PATTERNS.items():
        found = [
            (path, match.end()) for path, text in sources.items() for match in re.finditer(in_code, text)
        ]
        lines = ((path, sources[path].count("\n", 0, end) + 1) for path, end in found[:_MOST_EXAMPLES])
        if found:
            patterns.append(Pattern(name, len(found), tuple(f"{path}:{line}" for path, line in lines)))
    return patterns
