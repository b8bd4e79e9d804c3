"""`pyright --outputjson`."""

from revsynth.converters.source import Source, linter_run, results_in
from revsynth.locator import Locator
from revsynth.model import Finding, Run
from revsynth.values import Json, as_object, as_position, as_severity, as_text


def detect(content: object) -> bool:
    return "generalDiagnostics" in as_object(content)


def convert(content: Json, source: Source) -> list[Run]:
    diagnostics = map(as_object, results_in(content["generalDiagnostics"]))
    return linter_run("pyright", (_finding(diagnostic, source.locator) for diagnostic in diagnostics))


def _finding(diagnostic: Json, locator: Locator) -> Finding:
    span = as_object(diagnostic.get("range"))
    line, column, end_line, end_column = (
        as_position(as_object(span.get(end)).get(key), first=0)
        for end in ("start", "end")
        for key in ("line", "character")
    )
    rule = as_text(diagnostic.get("rule"))
    return Finding(
        "pyright",
        "pyright",
        (as_text(diagnostic.get("message")) or "").replace("\xa0", " "),
        as_severity(diagnostic.get("severity")) or "medium",
        tool="pyright",
        rule=rule,
        help_url=rule and f"https://microsoft.github.io/pyright/#/configuration?id={rule}",
        **locator.place(locator.file(diagnostic.get("file")), line, column, end_line, end_column, "utf-16"),
    )
