"""Checkstyle XML, which many linters can print."""

import io
import re
from xml.etree.ElementTree import Element, ParseError

from msgspec.structs import replace

from revsynth.converters.source import Source, linter_run
from revsynth.errors import RevsynthError
from revsynth.model import Finding, Run
from revsynth.values import as_severity, as_text

_START = re.compile(r"(?:^|\?>)\s?(<checkstyle\b|<!DOCTYPE checkstyle\b)", re.MULTILINE)
_END = "</checkstyle>"
# Tools that put their name before the rule.
_PREFIXES = {"eslint.rules.": "eslint", "ShellCheck.": "shellcheck"}


def detect(content: str) -> bool:
    return bool(_START.search(content))


def convert(content: str, source: Source) -> list[Run]:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    start = _START.search(content)
    assert start, "detect() comes first"
    document, end, _ = content[start.start(1) :].partition(_END)
    findings: list[Finding] = []
    file = None
    try:
        for _event, element in iterparse(io.StringIO(document + end), events=("start",)):
            if element.tag == "file":
                file = source.locator.file(element.get("name"))
            elif element.tag == "error":
                findings.append(_finding(element, file, source))
    except DefusedXmlException as error:
        raise RevsynthError("its XML declares entities, which are not expanded") from error
    except ParseError as error:
        [run] = linter_run(source.stem, findings)
        return [replace(run, status="failed", reason=f"its XML is broken or cut short: {error}")]
    return linter_run(source.stem, findings)


def _finding(error: Element, file: str | None, source: Source) -> Finding:
    rule, tool = as_text(error.get("source")), source.stem.lower()
    for prefix, name in _PREFIXES.items():
        if rule and rule.startswith(prefix):
            rule, tool = rule.removeprefix(prefix), name
    return Finding(
        source.stem,
        source.stem.lower(),
        as_text(error.get("message")) or "",
        as_severity(error.get("severity")) or "medium",
        tool=tool,
        rule=rule,
        hidden="suppressed" if error.get("severity") == "ignore" else None,
        **source.locator.place(file, error.get("line"), error.get("column")),
    )
