"""`pyright --outputjson`."""

from collections.abc import Callable
from pathlib import Path

from revsynth.model import Finding, Run
from revsynth.source.globs import matches
from revsynth.source.locator import Locator
from revsynth.system.values import Json, as_object, as_position, as_severity, as_text, as_texts
from revsynth.tools.base.output import InputSource, linter_run, results_in
from revsynth.tools.base.settings import is_outside, section_of
from revsynth.tools.base.tool import FILES, PYTHON, Reader, Tool


def _detect(content: object) -> bool:
    return "generalDiagnostics" in as_object(content)


def _convert(content: Json, source: InputSource) -> list[Run]:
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


def _skips(root: Path) -> Callable[[str], bool]:
    settings = section_of(root, "pyright", "pyrightconfig.json", "pyproject.toml")
    included, excluded = as_texts(settings.get("include")), as_texts(settings.get("exclude"))
    return lambda path: is_outside(path, list(included)) or matches(path, (f"./{each}" for each in excluded))


TOOL = Tool(
    "pyright",
    aliases=("basedpyright", "pylance"),
    command=("pyright", "--outputjson", FILES),
    format="pyright",
    include=PYTHON,
    settings_files=("pyrightconfig.json", "pyproject.toml"),
    skips=_skips,
    readers=(Reader("pyright", "json", _detect, _convert),),
    column_unit="utf-16",
)
