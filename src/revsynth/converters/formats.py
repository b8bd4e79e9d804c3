"""The table of input formats. A format is a module with `detect` and `convert`."""

from collections.abc import Collection, Mapping
from functools import cache
from importlib import import_module
from typing import Any, Protocol, cast

from revsynth.converters.source import Source
from revsynth.model import Run


class Format(Protocol):
    """`content` is a JSON value, or text whose lines end in a bare line feed, with no space before it."""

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
    "rdjsonl": "rdjson",
    "gitlab": "gitlab",
    "pr-agent": "pr_agent",
    "review": "review",
}
# Text that announces itself, and may quote anything.
HEADED_FORMATS = {"checkstyle": "checkstyle", "codex-prose": "codex_prose", "pr-agent-yaml": "pr_agent_yaml"}
# Text that is only known by the shape of its lines.
PLAIN_FORMATS = {"mypy": "mypy_text", "lines": "lines"}
# One finding a line, so that no output at all is a clean run.
LINE_FORMATS = (*PLAIN_FORMATS, "mypy-json", "rdjsonl")

_MODULES = JSON_FORMATS | HEADED_FORMATS | PLAIN_FORMATS
FORMAT_NAMES = tuple(_MODULES)


@cache
def load(name: str) -> Format:
    return cast(Format, import_module(f"revsynth.converters.{_MODULES[name]}"))


def detect(content: object, names: Collection[str], kind: Mapping[str, str]) -> Format | None:
    """The first format of one kind that is among `names` and recognises the content."""
    candidates = (load(name) for name in kind if name in names)
    return next((candidate for candidate in candidates if candidate.detect(content)), None)
