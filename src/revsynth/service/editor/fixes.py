"""The changes that reviewers propose for an issue."""

import re
import textwrap
from collections.abc import Sequence

from revsynth.model import Edit, Finding, Fix, Issue, Location
from revsynth.reports.wording import reviewer_label
from revsynth.source.edits import holds_fix_code, split_lines

_OPENS_BLOCK = re.compile(r"(?:[:({\[,\\=]|=>|\b(?:do|then|else))\s*(?:(?:#|//)[^\"']*)?$")
_CONTINUES = re.compile(r"\s*(?:[.?:+]|&&|\|\||and |or )")


def proposed_fixes(issue: Issue, lines: Sequence[str]) -> list[Fix]:
    """The tools' fixes and the models' code, with the exact ones first."""
    here = (member for member in issue.members if member.file == issue.file)
    by_models = filter(None, (_as_fix(member, lines) for member in here))
    return sorted([*issue.fixes, *by_models], key=lambda fix: not fix.exact)


def without_answered(issue: Issue, lines: Sequence[str]) -> tuple[Finding, ...]:
    """The members that still stand. Taking one model's code answers all the models, but not the linters."""
    is_taken = any(
        member.before is not None and member.file == issue.file and holds_fix_code(member, lines)
        for member in issue.members
    )
    return tuple(member for member in issue.members if member.tool) if is_taken else issue.members


def _as_fix(finding: Finding, lines: Sequence[str]) -> Fix | None:
    if not (finding.fix_code and finding.file and finding.line) or finding.line > len(lines):
        return None
    first = lines[finding.line - 1]
    code = _indented(finding.fix_code, first[: len(first) - len(first.lstrip())])
    place = Location(finding.file, finding.line, end_line=finding.end_line)
    return Fix(f"code by {reviewer_label(finding)}", (Edit(place, code, finding.before),))


def _indented(code: str, indentation: str) -> str:
    """Models write code from the margin, or as it stands in the file, and then often without the first indentation."""
    code = "\n".join(split_lines(code)).strip("\n")
    first, *rest = code.split("\n")
    rest = [line for line in rest if line.strip()]
    if rest and not first[0].isspace() and all(line.startswith(indentation) for line in rest):
        is_level = not rest[0].removeprefix(indentation)[0].isspace()
        if not (is_level and (_OPENS_BLOCK.search(first) or _CONTINUES.match(rest[0]))):
            return indentation + code
    return textwrap.indent(textwrap.dedent(code), indentation)
