"""`semgrep --json`."""

from revsynth.converters.source import (
    Source,
    has_records,
    linter_run,
    results_in,
    stated_confidence,
    whole_fix,
)
from revsynth.locator import Locator
from revsynth.model import Finding, Run
from revsynth.values import (
    Json,
    as_object,
    as_objects,
    as_severity,
    as_text,
    as_texts,
    as_url,
    cwes_in,
)


def detect(content: object) -> bool:
    report = as_object(content)
    return report.keys() >= {"results", "paths"} or has_records(report.get("results"), "check_id", "extra")


def convert(content: Json, source: Source) -> list[Run]:
    findings = (_finding(as_object(result), source.locator) for result in results_in(content.get("results")))
    errors = [error for error in as_objects(content.get("errors")) if error.get("level") == "error"]
    trouble = errors and (
        as_text(errors[0].get("message") or errors[0].get("long_msg")) or "it reported an error"
    )
    return linter_run("semgrep", findings, trouble or None)


def _finding(result: Json, locator: Locator) -> Finding:
    extra, start, end = (as_object(result.get(key)) for key in ("extra", "start", "end"))
    metadata = as_object(extra.get("metadata"))
    file = locator.file(result.get("path"))
    place = locator.place(file, start.get("line"), start.get("col"), end.get("line"), end.get("col"), "utf-8")
    return Finding(
        "semgrep",
        "semgrep",
        as_text(extra.get("message")) or "",
        as_severity(extra.get("severity")) or "medium",
        stated_confidence(metadata.get("confidence")),
        tool="semgrep",
        rule=as_text(result.get("check_id")),
        category=as_text(metadata.get("category")),
        help_url=as_url(metadata.get("source")),
        references=as_texts(metadata.get("references")),
        cwes=cwes_in(*as_texts(metadata.get("cwe"))),
        fixes=whole_fix(None, [locator.edit(place, extra.get("fix"))], exact=True),
        hidden="suppressed" if extra.get("is_ignored") else None,
        **place,
    )
