"""Checkstyle XML, which many linters can print."""

import io
import re
from functools import cache
from xml.etree.ElementTree import Element, ParseError

from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.model import Finding, Run
from revsynth.system.values import as_severity, as_text
from revsynth.tools.base.catalog import all_tools
from revsynth.tools.base.output import InputSource

_START = re.compile(
    r"^[ \t]*(?:<\?xml[^>\n]{0,200}>\s?)?(<checkstyle\b|<!DOCTYPE checkstyle\b)", re.MULTILINE
)
_AFTER_END = re.compile(r"(?<=</checkstyle>)")


def detect(content: str) -> bool:
    return bool(_START.search(content))


def convert(content: str, source: InputSource) -> list[Run]:
    """A tool that ran once for each file leaves several documents."""
    documents = [
        part[start.start(1) :] for part in _AFTER_END.split(content) if (start := _START.search(part))
    ]
    return [run for document in documents for run in _read(document, source)]


def _read(document: str, source: InputSource) -> list[Run]:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    findings: list[Finding] = []
    file = trouble = None
    try:
        for _event, element in iterparse(io.StringIO(document), events=("start",)):
            if element.tag == "file":
                file = source.locator.file(element.get("name"))
            elif element.tag == "error":
                findings.append(_finding(element, file, source))
            elif element.tag == "exception":
                trouble = f"it could not check {file}"
    except DefusedXmlException as error:
        raise RevsynthError("its XML declares entities, which are not expanded") from error
    except ParseError as error:
        [run] = source.linter_run(findings)
        return [replace(run, status="failed", reason=f"its XML is broken or cut short: {error}")]
    return source.linter_run(findings, trouble)


def _finding(error: Element, file: str | None, source: InputSource) -> Finding:
    rule, tool = as_text(error.get("source")), source.tool
    for prefix, name in _rule_prefixes().items():
        if rule and rule.startswith(prefix):
            rule, tool = rule.removeprefix(prefix), name
    return Finding(
        source.stem,
        tool,
        as_text(error.get("message")) or "",
        as_severity(error.get("severity")) or "medium",
        tool=tool,
        rule=rule,
        hidden="suppressed" if error.get("severity") == "ignore" else None,
        **source.locator.place(file, error.get("line"), error.get("column")),
    )


@cache
def _rule_prefixes() -> dict[str, str]:
    return {tool.checkstyle_prefix: tool.name for tool in all_tools() if tool.checkstyle_prefix}
