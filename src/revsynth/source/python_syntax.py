"""Two fixes that are each safe can together leave a Python block empty."""

import ast
import warnings
from collections.abc import Iterator, Sequence

from revsynth.model import Fix
from revsynth.source.edits import Text, edits_of, last_line


def keeping_syntax(fixes: list[Fix], file: str, text: Text) -> list[Fix]:
    """As many of the fixes as leave the file valid, preferring the first ones."""
    if not fixes or not file.endswith((".py", ".pyi")) or _parsed(text, fixes):
        return fixes
    module = _parsed(text, [])
    if module is None:
        return fixes
    kept = _sparing_a_statement(fixes, module)
    # They clash in some other way. Halving takes few parses, and the next run applies more of them.
    while kept and not _parsed(text, kept):
        kept = kept[: len(kept) // 2]
    return kept


def _sparing_a_statement(fixes: list[Fix], module: ast.Module) -> list[Fix]:
    """Leave out the last of the fixes that would delete all the statements of a block."""
    deleted_by = {
        line: number
        for number, fix in enumerate(fixes)
        for edit in fix.edits
        if not edit.text.strip() and (edit.location.column or 1) == 1 and (edit.location.end_column or 1) == 1
        for line in range(edit.location.line or 1, last_line(edit.location) + 1)
    }
    spared = {
        max(deleted_by[statement.lineno] for statement in block)
        for block in _blocks(module)
        if all(statement.lineno in deleted_by for statement in block)
    }
    return [fix for number, fix in enumerate(fixes) if number not in spared]


def _blocks(module: ast.Module) -> Iterator[Sequence[ast.stmt]]:
    for node in ast.walk(module):
        for _, value in ast.iter_fields(node):
            if node is not module and isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                yield value


def _parsed(text: Text, fixes: list[Fix]) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.edited(edits_of(fixes)))
    except (SyntaxError, ValueError, RecursionError):
        return None
