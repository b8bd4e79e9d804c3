"""The changes that reviewers propose for an issue."""

import textwrap
from collections.abc import Sequence

from revsynth.model import Edit, Finding, Fix, Issue, Location
from revsynth.reports.wording import reviewer_label
from revsynth.source.edits import split_lines


def proposed_fixes(issue: Issue, lines: Sequence[str]) -> list[Fix]:
    """The tools' fixes and the models' code, with the exact ones first."""
    by_models = filter(None, (_as_fix(member, lines) for member in issue.members))
    return sorted([*issue.fixes, *by_models], key=lambda fix: not fix.exact)


def _as_fix(finding: Finding, lines: Sequence[str]) -> Fix | None:
    """A model does not say what its code replaces. The lines of its finding are the best guess."""
    if not finding.fix_code or not finding.file or not finding.line or finding.line > len(lines):
        return None
    old = lines[finding.line - 1 : finding.end_line or finding.line]
    indentation = old[0][: len(old[0]) - len(old[0].lstrip())]
    code = textwrap.indent(textwrap.dedent("\n".join(split_lines(finding.fix_code))).strip("\n"), indentation)
    place = Location(finding.file, finding.line, end_line=finding.line + len(old) - 1)
    return Fix(f"code by {reviewer_label(finding)}", (Edit(place, code, "\n".join(old)),))
