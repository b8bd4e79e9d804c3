"""Apply tools' exact fixes to the work tree."""

import ast
import codecs
import warnings
from collections import defaultdict
from collections.abc import Sequence

from revsynth.model import Edit, Fix, Issue
from revsynth.source.edits import Text, still_applies
from revsynth.source.snapshot import stale_files
from revsynth.source.target import Target
from revsynth.source.tree import SourceTree
from revsynth.system.files import write_atomically


def apply_fixes(issues: Sequence[Issue], reviewed: SourceTree, target: Target) -> list[Issue]:
    """The issues that were fixed. Where two fixes collide, that of the earlier issue wins.

    A file that differs anywhere from what was reviewed is left alone: its unused import may be in use by now.
    """
    tree, stale = SourceTree(reviewed.root), stale_files(reviewed, target)
    by_file: dict[str, list[tuple[Issue, Fix]]] = defaultdict(list)
    for issue in issues:
        fixes = (
            fix for fix in issue.fixes if fix.exact and {e.location.file for e in fix.edits} == {issue.file}
        )
        fix = next(fixes, None)
        if (
            fix
            and issue.file
            and issue.file not in stale
            and tree.data(issue.file) == reviewed.data(issue.file)
        ):
            by_file[issue.file].append((issue, fix))
    return [issue for file, candidates in by_file.items() for issue in _fix_file(file, candidates, tree)]


def _fix_file(file: str, candidates: list[tuple[Issue, Fix]], tree: SourceTree) -> list[Issue]:
    data = tree.data(file) or b""
    try:
        text = Text(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return []
    usable = list(dict.fromkeys(fix for _, fix in candidates if still_applies(fix, text.lines)))
    chosen = _compatible(usable, text, one_by_one=False)
    # Two fixes that are each safe can together empty a block.
    if file.endswith((".py", ".pyi")) and not _parses(text, chosen) and _parses(text, []):
        chosen = _compatible(usable, text, one_by_one=True)
    if chosen:
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        write_atomically(tree.root / file, mark + text.edited(_edits(chosen)).encode())
    applied = set(chosen)
    return [issue for issue, fix in candidates if fix in applied]


def _compatible(fixes: list[Fix], text: Text, *, one_by_one: bool) -> list[Fix]:
    chosen: list[Fix] = []
    taken: dict[Edit, tuple[int, int]] = {}
    for fix in fixes:
        spans = {edit: text.span(edit.location) for edit in fix.edits if edit not in taken}
        collides = any(
            a[0] == b[0] or (a[0] < b[1] and b[0] < a[1]) for a in spans.values() for b in taken.values()
        )
        if not collides and (not one_by_one or _parses(text, [*chosen, fix])):
            chosen.append(fix)
            taken |= spans
    return chosen


def _edits(fixes: list[Fix]) -> list[Edit]:
    """Fixes may share an edit, such as the import that both need."""
    return list(dict.fromkeys(edit for fix in fixes for edit in fix.edits))


def _parses(text: Text, fixes: list[Fix]) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text.edited(_edits(fixes)))
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True
