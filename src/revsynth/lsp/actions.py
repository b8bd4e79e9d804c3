"""Code actions: fix, preview, dismiss, explain and review."""

from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from revsynth.lsp import commands
from revsynth.lsp.diagnostics import diagnostic, headline
from revsynth.lsp.ranges import edited_range, issue_range
from revsynth.lsp.suggestions import Changes, proposals
from revsynth.lsp.workspace import Shown, Workspace
from revsynth.reports.wording import one_line

KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Source]

_MOST_ISSUES = 10
_LONGEST_NAME = 50


def code_actions(
    params: types.CodeActionParams, workspace: Workspace, *, with_versions: bool
) -> list[types.CodeAction]:
    """The actions for the issues on the selected lines, with the fixes first."""
    uri, path, context = params.text_document.uri, workspace.file_of(params.text_document.uri), params.context
    selected = (each for each in workspace.shown_in(uri) if _is_selected(each, params.range, workspace))
    actions = [
        action
        for each in islice(selected, _MOST_ISSUES)
        for action in _actions(each, workspace, with_versions)
    ]
    actions.sort(key=lambda action: action.edit is None)
    if context.trigger_kind != types.CodeActionTriggerKind.Automatic and workspace.folder_of(path):
        review = types.Command("Review this file with revsynth", commands.REVIEW_FILE, arguments=[uri])
        actions.append(types.CodeAction(review.title, types.CodeActionKind.Source, command=review))
    return [action for action in actions if not context.only or action.kind in context.only]


def _is_selected(shown: Shown, selection: types.Range, workspace: Workspace) -> bool:
    marked = issue_range(shown.issue, shown.document.lines, workspace.unit)
    return marked.start.line <= selection.end.line and selection.start.line <= marked.end.line


def _actions(shown: Shown, workspace: Workspace, with_versions: bool) -> Iterator[types.CodeAction]:
    kind, marks = types.CodeActionKind.QuickFix, [diagnostic(shown, workspace)]

    def command(title: str, name: str, *more: object) -> types.CodeAction:
        arguments = [shown.document.uri, shown.issue.fingerprint, *more]
        return types.CodeAction(title, kind, marks, command=types.Command(title, name, arguments=arguments))

    for number, (fix, changes) in enumerate(proposals(shown, workspace)):
        name = one_line(fix.description or headline(shown.issue), 80)
        if fix.exact:
            edit = _workspace_edit(changes, workspace, with_versions)
            yield types.CodeAction(f"Fix: {name}", kind, marks, is_preferred=number == 0, edit=edit)
        else:
            yield command(f"Preview: {name}", commands.PREVIEW, number)
    name = headline(shown.issue, _LONGEST_NAME)
    yield command(f"Dismiss: {name}", commands.DISMISS)
    yield command(f"Explain: {name}", commands.EXPLAIN)


def _workspace_edit(changes: Changes, workspace: Workspace, with_versions: bool) -> types.WorkspaceEdit:
    """With versions, an editor refuses an edit for text that has changed since it asked."""
    edits = [
        (
            document,
            [types.TextEdit(edited_range(e.location, document.lines, workspace.unit), e.text) for e in each],
        )
        for document, each in changes
    ]
    if not with_versions:
        return types.WorkspaceEdit(changes={document.uri: each for document, each in edits})
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version), each
            )
            for document, each in edits
        ]
    )
