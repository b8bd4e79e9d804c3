import pytest

from tests.lsp.editor import span
from tests.lsp.samples import notebook, ruff

CELLS = ("# Sales", "total = 1\nprint('é😀', totl)")


@pytest.fixture
def book(editor, work):
    book = work.root / work.write("sales.ipynb", notebook(*CELLS))
    finding = ruff("F821", "Undefined name `totl`", (2, 13), (2, 17)) | {"filename": book.name, "cell": 2}
    editor.add_folder(work.root, reports=[work.write("ruff.json", [finding])])
    editor.marks(book, 1)
    return book


def cell(book, name, text=None):
    uri = f"vscode-notebook-cell:{book}#{name}"
    return uri if text is None else {"uri": uri, "languageId": "python", "version": 1, "text": text}


def change(editor, book, **cells):
    editor.notify(
        "notebookDocument/didChange",
        notebookDocument={"uri": book.as_uri(), "version": 2},
        change={"cells": cells},
    )
    return [(each["cell"], span(each)[0]) for each in editor.listing()["findings"]]


def typed(book, text, line, start, end):
    place = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
    return [{"document": {"uri": cell(book, 1), "version": 2}, "changes": [{"range": place, "text": text}]}]


def test_an_issue_is_marked_in_its_cell_and_follows_it(editor, book):
    cells = [{"kind": 1, "document": cell(book, 0)}, {"kind": 2, "document": cell(book, 1)}]
    editor.notify(
        "notebookDocument/didOpen",
        notebookDocument={
            "uri": book.as_uri(),
            "notebookType": "jupyter-notebook",
            "version": 1,
            "cells": cells,
        },
        cellTextDocuments=[cell(book, number, text) for number, text in enumerate(CELLS)],
    )

    [mark] = editor.until(lambda: editor.diagnostics.get(cell(book, 1)))
    assert (mark["message"], span(mark)[0], editor.marks(book, 0)) == ("Undefined name `totl` (ruff)", 1, [])

    added = {"start": 1, "deleteCount": 0, "cells": [{"kind": 2, "document": cell(book, 2)}]}
    assert change(editor, book, structure={"array": added, "didOpen": [cell(book, 2, "a = 1")]}) == [(2, 1)]
    assert change(editor, book, textContent=typed(book, "b = 2\n", 0, 0, 0)) == [(2, 2)]
    assert change(editor, book, textContent=typed(book, "total", 2, 13, 17)) == []
    assert change(editor, book, textContent=typed(book, "totl", 2, 13, 18)) == [(2, 2)]


def test_a_closed_notebooks_issue_follows_its_cell_on_disk(editor, work, book):
    work.write(book.name, notebook("import os", *CELLS))
    editor.until(lambda: [(each["cell"], span(each)[0]) for each in editor.listing()["findings"]] == [(2, 1)])

    work.write(book.name, notebook(CELLS[0], "total = 1"))
    editor.marks(book, 0)
