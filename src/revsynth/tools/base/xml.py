"""Read XML reports an element at a time, so that the findings before a cut are kept."""

import io
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from revsynth.errors import RevsynthError
from revsynth.model import Run
from revsynth.tools.base.output import failed

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class XmlReport:
    """One document. Tags have no namespace."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[Element] = []
        self.fault: str | None = None

    @property
    def parent(self) -> "Element":
        """The element around the one that `elements` gave last. Only its attributes are complete."""
        return self._open[-1]

    def elements(self) -> Iterator["Element"]:
        """Each element below the root, when it has ended."""
        from defusedxml import DefusedXmlException
        from defusedxml.ElementTree import ParseError, iterparse

        try:
            for event, element in iterparse(io.StringIO(self._text), events=("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    self._open.append(element)
                    continue
                self._open.pop()
                if not self._open:
                    return
                yield element
        except DefusedXmlException as error:
            raise RevsynthError("its XML declares entities, which are not expanded") from error
        except ParseError as error:
            self.fault = f"its XML is broken or cut short: {error}"


def has_root(text: str, root: str) -> bool:
    return f"<{root}" in text and bool(_start_of(root).search(text))


def read_reports(text: str, root: str, read: Callable[[XmlReport], list[Run]]) -> list[Run]:
    """The runs of every document whose root is `root`. A tool that ran once for each file leaves several."""
    runs = []
    for part in re.split(rf"(?<=</{root}>)|(?=<\?xml )", text):
        if start := _start_of(root).search(part):
            report = XmlReport(part[start.start(1) :])
            runs += [failed(run, report.fault) for run in read(report)]
    return runs


def _start_of(root: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ \t]*(?:<[?!][^>\n]{{0,200}}>\s?){{0,3}}?(<(?:!DOCTYPE )?{root}(?![\w-]))")
