"""The prose that `codex review` prints."""

import dataclasses
import re

from revsynth.converters import review
from revsynth.converters.source import Source
from revsynth.edits import split_lines
from revsynth.model import Run
from revsynth.values import Json

_HEADER = re.compile(r"^(?:Review comment|Full review comments):[ \t]*\r?$", re.MULTILINE)
_FAILURE = re.compile(r"^(?:Reviewer failed to output a response\.|Review was interrupted.*)", re.MULTILINE)
_PLACE = re.compile(r"(.+):(\d+)-(\d+)")


def detect(content: str) -> bool:
    """Without a header, a clean review cannot be told from an answer that Codex failed to parse."""
    return bool(_HEADER.search(content) or _FAILURE.search(content))


def convert(content: str, source: Source) -> list[Run]:
    items: list[Json] = []
    for line in split_lines(_HEADER.split(content)[-1]):
        title, _, where = line.rpartition(" \u2014 ")
        if title.startswith("- ") and (place := _PLACE.fullmatch(where.strip())):
            items.append(
                {"title": title[2:], "file": place[1], "line": place[2], "endLine": place[3], "body": []}
            )
        elif items and line.startswith("  "):
            items[-1]["body"].append(line[2:])
    failure = _FAILURE.search(content)
    error = failure[0].strip() if failure else None if items else "no comment follows its list header"
    findings = [item | {"body": "\n".join(item["body"])} for item in items]
    return review.convert(
        {"findings": findings, "error": error}, dataclasses.replace(source, envelope="codex")
    )
