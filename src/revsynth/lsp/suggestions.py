"""The changes that reviewers propose for an issue, as far as they still fit the text."""

import difflib
import textwrap
from collections.abc import Iterator, Sequence

from revsynth.edits import Text, split_lines, still_applies
from revsynth.lsp.workspace import Document, Shown, Workspace
from revsynth.model import Edit, Finding, Fix, Location
from revsynth.reports.wording import speaker

# A fix's edits, by the document that they are for.
Changes = list[tuple[Document, list[Edit]]]


def proposals(shown: Shown, workspace: Workspace) -> Iterator[tuple[Fix, Changes]]:
    """Each change once, however many reviewers propose it, and exact ones first."""
    lines = shown.document.lines
    by_models = filter(None, (_as_fix(member, lines) for member in shown.issue.members))
    seen = set()
    for fix in sorted([*shown.issue.fixes, *by_models], key=lambda fix: not fix.exact):
        if fix.edits and fix.edits not in seen and (changes := _changes(fix, shown, workspace)):
            seen.add(fix.edits)
            yield fix, changes


def proposed_text(document: Document, edits: Sequence[Edit]) -> str:
    return Text("\n".join(document.lines)).edited(edits)


def as_diff(changes: Changes) -> str:
    rows: list[str] = []
    for document, edits in changes:
        name, after = edits[0].location.file, split_lines(proposed_text(document, edits))
        rows += difflib.unified_diff(document.lines, after, f"a/{name}", f"b/{name}", lineterm="")
    return "\n".join(rows) + "\n"


def _changes(fix: Fix, shown: Shown, workspace: Workspace) -> Changes | None:
    changes = []
    for file in dict.fromkeys(edit.location.file for edit in fix.edits):
        edits = [edit for edit in fix.edits if edit.location.file == file]
        document = workspace.document(shown, file)
        if document is None or not still_applies(Fix("", tuple(edits)), document.lines):
            return None
        changes.append((document, edits))
    return changes


def _as_fix(finding: Finding, lines: Sequence[str]) -> Fix | None:
    """A model does not say what its code replaces. The lines of its finding are the best guess."""
    if not finding.fix_code or not finding.file or not finding.line or finding.line > len(lines):
        return None
    old = lines[finding.line - 1 : finding.end_line or finding.line]
    indentation = old[0][: len(old[0]) - len(old[0].lstrip())]
    code = textwrap.indent(textwrap.dedent("\n".join(split_lines(finding.fix_code))).strip("\n"), indentation)
    place = Location(finding.file, finding.line, end_line=finding.line + len(old) - 1)
    return Fix(f"code by {speaker(finding)}", (Edit(place, code, "\n".join(old)),))
