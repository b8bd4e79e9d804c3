"""`shellcheck --format json1`, and `json`."""

from revsynth.converters.source import Source, has_records, linter_run, whole_fix
from revsynth.locator import Locator, Place, Unit
from revsynth.model import Finding, Run
from revsynth.values import Json, as_list, as_object, as_objects, as_severity, as_text

_KEYS = ("file", "level", "code", "endColumn")


def detect(content: object) -> bool:
    return content == {"comments": []} or has_records(as_object(content).get("comments", content), *_KEYS)


def convert(content: object, source: Source) -> list[Run]:
    comments = map(as_object, as_list(as_object(content).get("comments", content)))
    # The older format, a bare list, counts columns as a terminal shows them.
    unit: Unit = "tab stops" if type(content) is list else "code points"
    return linter_run("shellcheck", (_finding(comment, source.locator, unit) for comment in comments))


def _finding(comment: Json, locator: Locator, unit: Unit) -> Finding:
    file, code = locator.file(comment.get("file")), as_text(comment.get("code"))
    replacements = as_objects(as_object(comment.get("fix")).get("replacements"))
    edits = [
        locator.edit(_place(file, each, locator, unit), each.get("replacement")) for each in replacements
    ]
    return Finding(
        "shellcheck",
        "shellcheck",
        as_text(comment.get("message")) or "",
        as_severity(comment.get("level")) or "medium",
        tool="shellcheck",
        rule=code and f"SC{code}",
        help_url=code and f"https://www.shellcheck.net/wiki/SC{code}",
        # Its fixes change behaviour on purpose: quoting a variable stops word splitting.
        fixes=whole_fix(None, edits, exact=False),
        **_place(file, comment, locator, unit),
    )


def _place(file: str | None, holder: Json, locator: Locator, unit: Unit) -> Place:
    return locator.place(
        file, holder.get("line"), holder.get("column"), holder.get("endLine"), holder.get("endColumn"), unit
    )
