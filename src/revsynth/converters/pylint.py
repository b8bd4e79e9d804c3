"""`pylint --output-format json`, and `json2`."""

from revsynth.converters.source import Source, has_records, linter_run, results_in
from revsynth.locator import Locator
from revsynth.model import Finding, Run, Severity
from revsynth.values import Json, as_object, as_position, as_text

_SEVERITIES: dict[str, Severity] = {"fatal": "high", "error": "high", "warning": "medium"}


def detect(content: object) -> bool:
    report = as_object(content)
    if "messages" in report:
        return "statistics" in report or has_records(report["messages"], "symbol", "messageId")
    return has_records(content, "symbol", "message-id")


def convert(content: object, source: Source) -> list[Run]:
    messages = map(as_object, results_in(as_object(content).get("messages", content)))
    findings = [_finding(message, source.locator) for message in messages]
    fatal = next((f.description for f in findings if (f.rule or "").startswith("F")), None)
    return linter_run("pylint", findings, fatal)


def _finding(message: Json, locator: Locator) -> Finding:
    kind, symbol = as_text(message.get("type")) or "", as_text(message.get("symbol"))
    section = "information" if kind == "info" else kind
    return Finding(
        "pylint",
        "pylint",
        as_text(message.get("message")) or "",
        _SEVERITIES.get(kind, "low"),
        tool="pylint",
        rule=as_text(message.get("messageId") or message.get("message-id")) or symbol,
        help_url=symbol
        and f"https://pylint.readthedocs.io/en/stable/user_guide/messages/{section}/{symbol}.html",
        **locator.place(
            locator.file(message.get("path") or message.get("absolutePath")),
            message.get("line"),
            as_position(message.get("column"), first=0),
            message.get("endLine"),
            as_position(message.get("endColumn"), first=0),
            "utf-8",
        ),
    )
