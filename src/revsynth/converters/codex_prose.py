"""The prose that `codex review` prints."""

import dataclasses
import re

from revsynth.converters import review
from revsynth.model import Run
from revsynth.system.values import Json
from revsynth.tools.base.output import InputSource

_HEADER = re.compile(r"^(?:Review comment|Full review comments):$", re.MULTILINE)
_FAILURE = re.compile(r"^(?:Reviewer failed to output a response\.|Review was interrupted.*)", re.MULTILINE)
_PLACE = re.compile(r"(.+):(\d+(?:-\d+)?)")


def detect(content: str) -> bool:
    """Without a header, a clean review cannot be told from an answer that Codex failed to parse."""
    return bool(_HEADER.search(content) or _FAILURE.search(content))


def convert(content: str, source: InputSource) -> list[Run]:
    items: list[Json] = []
    header = _HEADER.search(content)
    for line in content[header.end() :].split("\n") if header else ():
        if line.startswith("- "):
            title, _, where = line[2:].rpartition(" \u2014 ")
            place = _PLACE.fullmatch(where.strip()) if title else None
            item = {"title": title, "file": place[1], "line": place[2]} if place else {"title": line[2:]}
            items.append(item | {"body": []})
        elif items and (not line or line.startswith("  ")):
            items[-1]["body"].append(line[2:])
    failure = _FAILURE.search(content)
    error = failure[0].strip() if failure else None if items else "no comment follows its list header"
    findings = [item | {"body": "\n".join(item["body"])} for item in items]
    return review.convert(
        {"findings": findings, "error": error}, dataclasses.replace(source, envelope="codex")
    )
