"""GitHub's code scanning alerts, and the annotations of its check runs."""

import re
from collections import defaultdict
from collections.abc import Iterable

from revsynth.model import Finding, Run, Severity
from revsynth.source.locator import Locator, Place
from revsynth.system.values import Json, as_object, as_severity, as_text, as_texts, as_url, cwes_in
from revsynth.tools.base.catalog import name_within
from revsynth.tools.base.output import linter_run

_LEVELS: dict[object, Severity] = {"failure": "high", "warning": "medium", "notice": "low"}
# These are the titles that `--format github` gives revsynth's own annotations.
_OWN_TITLE = re.compile(r"(?:Critical|High|Medium|Low): .* \([0-9a-f]{8}\)")
# Actions files its own messages under this path, such as that a step failed.
_NO_FILE = ".github"


def read_alerts(alerts: Iterable[Json], locator: Locator) -> list[Run]:
    """One run for each tool. An alert with `is_old` is also open on the base branch."""
    by_tool: dict[str, list[Finding]] = defaultdict(list)
    for alert in alerts:
        name = as_text(as_object(alert.get("tool")).get("name")) or "code scanning"
        if name != "revsynth":
            by_tool[name].append(_alert(alert, name, locator))
    return [run for name, findings in sorted(by_tool.items()) for run in linter_run(name, findings)]


def is_copy_of_alert(comment: Json, alerts: Iterable[Json]) -> bool:
    """Code scanning also posts an alert as a comment, which links to it."""
    if as_object(comment.get("user")).get("login") != "github-advanced-security[bot]":
        return False
    body = as_text(comment.get("body")) or ""
    return any(f"({alert.get('html_url')})" in body for alert in alerts)


def read_annotations(annotations: Iterable[Json], name: str, url: str | None, locator: Locator) -> list[Run]:
    """The run of the check called `name`, unless none of its annotations is a finding."""
    findings = [
        Finding(
            name,
            name.lower(),
            as_text(each.get("message")) or as_text(each.get("title")) or "",
            _LEVELS.get(as_text(each.get("annotation_level")), "medium"),
            tool=name_within(name) or name.lower(),
            title=as_text(each.get("title")),
            url=url,
            **_place(each, locator),
        )
        for each in annotations
        if each.get("path") != _NO_FILE and not _OWN_TITLE.fullmatch(as_text(each.get("title")) or "")
    ]
    return linter_run(name, findings) if findings else []


def _alert(alert: Json, name: str, locator: Locator) -> Finding:
    rule, instance = as_object(alert.get("rule")), as_object(alert.get("most_recent_instance"))
    message = as_text(as_object(instance.get("message")).get("text"))
    level = as_severity(rule.get("security_severity_level"))
    is_closed = alert.get("state") in ("dismissed", "fixed", "closed")
    return Finding(
        name,
        name.lower(),
        message or as_text(rule.get("description")) or "",
        level or as_severity(rule.get("severity")) or "medium",
        tool=name_within(name) or name.lower(),
        rule=as_text(rule.get("id")),
        id=as_text(alert.get("number")),
        category="security" if level else None,
        title=as_text(rule.get("description")) if message else None,
        help_url=as_url(rule.get("help_uri")),
        cwes=cwes_in(*as_texts(rule.get("tags"))),
        url=as_url(alert.get("html_url")),
        hidden="resolved" if is_closed else "out_of_scope" if alert.get("is_old") is True else None,
        **_place(as_object(instance.get("location")), locator),
    )


def _place(where: Json, locator: Locator) -> Place:
    file = locator.file(where.get("path"))
    return locator.place(file, where.get("start_line"), where.get("start_column"), where.get("end_line"))
