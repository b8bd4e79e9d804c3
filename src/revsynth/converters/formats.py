"""The table of input formats. Each loads on first use, so that SARIF never pays for the rest."""

from collections.abc import Iterator

from revsynth.converters import sarif
from revsynth.tools.base.catalog import all_tools
from revsynth.tools.base.tool import Reader, ReaderKind


def readers() -> Iterator[Reader]:
    """In order of detection: a tool's own format comes before one that many share."""
    yield Reader("sarif", "json", sarif.detect, sarif.convert)
    for tool in all_tools():
        yield from tool.readers

    from revsynth.converters import (
        checkstyle,
        codex_prose,
        gitlab,
        lines,
        pr_agent,
        pr_agent_yaml,
        rdjson,
        review,
    )

    yield Reader("rdjson", "json", rdjson.detect, rdjson.convert)
    yield Reader("rdjsonl", "json", rdjson.detect, rdjson.convert, is_silent_when_clean=True)
    yield Reader("gitlab", "json", gitlab.detect, gitlab.convert)
    yield Reader("pr-agent", "json", pr_agent.detect, pr_agent.convert)
    yield Reader("review", "json", review.detect, review.convert)
    yield Reader("checkstyle", "headed", checkstyle.detect, checkstyle.convert)
    yield Reader("codex-prose", "headed", codex_prose.detect, codex_prose.convert)
    yield Reader("pr-agent-yaml", "headed", pr_agent_yaml.detect, pr_agent_yaml.convert)
    yield Reader("lines", "plain", lines.detect, lines.convert, is_silent_when_clean=True)


def format_names() -> list[str]:
    return [reader.name for reader in readers()]


def reader_named(name: str) -> Reader:
    return next(reader for reader in readers() if reader.name == name)


def detect(content: object, kind: ReaderKind, only: Reader | None) -> Reader | None:
    """The first format of one kind that recognises the content. `only` rules out all others."""
    candidates = [only] if only else readers()
    return next((reader for reader in candidates if reader.kind == kind and reader.detect(content)), None)
