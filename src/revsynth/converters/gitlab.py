"""GitLab Code Quality reports."""

from revsynth.model import Finding, Run, Severity
from revsynth.system.values import Json, as_list, as_object, as_text
from revsynth.tools.base.output import InputSource, has_records

_SEVERITIES: dict[str, Severity] = {"blocker": "critical", "critical": "high", "minor": "low", "info": "low"}


def detect(content: object) -> bool:
    return any(has_records(content, "description", "location", key) for key in ("check_name", "fingerprint"))


def convert(content: object, source: InputSource) -> list[Run]:
    return source.linter_run([_finding(as_object(item), source) for item in as_list(content)])


def _finding(item: Json, source: InputSource) -> Finding:
    where = as_object(item.get("location"))
    lines, positions = as_object(where.get("lines")), as_object(where.get("positions"))
    begin, end = as_object(positions.get("begin")), as_object(positions.get("end"))
    rule = as_text(item.get("check_name"))
    return Finding(
        source.stem,
        source.tool,
        (as_text(item.get("description")) or "").removeprefix(f"{rule}: "),
        _SEVERITIES.get(str(item.get("severity")).lower(), "medium"),
        tool=source.tool,
        rule=rule,
        **source.locator.place(
            source.locator.file(where.get("path")),
            lines.get("begin") or begin.get("line"),
            begin.get("column"),
            lines.get("end") or end.get("line"),
            end.get("column"),
        ),
    )
