"""The table of input formats. A format is a module with `detect` and `convert`."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, Protocol, cast

from revsynth.converters.source import Source
from revsynth.model import Run


class Format(Protocol):
    def detect(self, content: Any) -> bool: ...

    def convert(self, content: Any, source: Source) -> list[Run]: ...


# Name to module, in order of detection. Modules load on first use, so that SARIF never pays for the rest.
JSON_FORMATS = {
    "sarif": "sarif",
    "ruff": "ruff",
    "pylint": "pylint",
    "bandit": "bandit",
    "mypy-json": "mypy_json",
    "pyright": "pyright",
    "eslint": "eslint",
    "shellcheck": "shellcheck",
    "semgrep": "semgrep",
    "rdjson": "rdjson",
    "gitlab": "gitlab",
    "pr-agent": "pr_agent",
    "review": "review",
}
TEXT_FORMATS = {
    "checkstyle": "checkstyle",
    "codex-prose": "codex_prose",
    "pr-agent-yaml": "pr_agent_yaml",
    "mypy": "mypy_text",
    "lines": "lines",
}
# One finding a line, so that no output at all is a clean run.
LINE_FORMATS = ("lines", "mypy", "mypy-json", "rdjsonl")
# A clean run prints `[]`, which says nothing of the format.
LIST_FORMATS = ("ruff", "pylint", "eslint", "shellcheck", "gitlab")
FORMAT_NAMES = (*JSON_FORMATS, "rdjsonl", *TEXT_FORMATS)


def load(name: str) -> Format:
    module = (JSON_FORMATS | TEXT_FORMATS | {"rdjsonl": "rdjson"})[name]
    return cast(Format, import_module(f"revsynth.converters.{module}"))


def detect(content: object, names: Iterable[str]) -> Format | None:
    return next((candidate for candidate in map(load, names) if candidate.detect(content)), None)
