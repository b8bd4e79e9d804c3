"""GitLab Code Quality reports."""

from revsynth.converters.source import Source, has_records, linter_run
from revsynth.model import Finding, Run, Severity
from revsynth.values import Json, as_list, as_object, as_text

_SEVERITIES: dict[str, Severity] = {"blocker": "critical", "critical": "high", "minor": "low", "info": "low"}


def detect(content: object) -> bool:
    return any(has_records(content, "description", "location", key) for key in ("check_name", "fingerprint"))


def convert(content: object, source: Source) -> list[Run]:
    return linter_run(source.stem, (_finding(as_object(item), source) for item in as_list(content)))


def _finding(item: Json, source: Source) -> Finding:
    where = as_object(item.get("location"))
    lines, positions = as_object(where.get("lines")), as_object(where.get("positions"))
    begin, end = as_object(positions.get("begin")), as_object(positions.get("end"))
    return Finding(
        source.stem,
        source.stem.lower(),
        as_text(item.get("description")) or "",
        _SEVERITIES.get(str(item.get("severity")).lower(), "medium"),
        tool=source.stem.lower(),
        rule=as_text(item.get("check_name")),
        **source.locator.place(
            source.locator.file(where.get("path")),
            lines.get("begin") or begin.get("line"),
            begin.get("column"),
            lines.get("end") or end.get("line"),
            end.get("column"),
        ),
    )
