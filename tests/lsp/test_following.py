import pytest

from tests.lsp.editor import CAPABILITIES, Editor, lines, span
from tests.lsp.samples import INJECTION, SOURCE, UNUSED_IMPORT, review, ruff, show, store, write_project
from tests.support import claim

QUERY = SOURCE.splitlines(keepends=True)[5]
TWINS = "def a():\n    run(command)\n    return 1\n\n\ndef b():\n    run(command)\n    return 2\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# one\n# two\n" + SOURCE, [(7, 12, 7, 56)]),
        (SOURCE.replace("\n", "\r\n"), [(5, 12, 5, 56)]),
        ("a\fb\u2028c\n" + SOURCE, [(6, 12, 6, 56)]),
        (SOURCE.replace(QUERY, "    if name:\n    " + QUERY), [(6, 16, 6, 60)]),
        (SOURCE.replace(QUERY, QUERY.rstrip() + "  # hmm\n"), [(5, 12, 5, 56)]),
        (SOURCE.replace("query = ", "query="), [(5, 4, 5, 54)]),
        (SOURCE[SOURCE.index("def") :] + SOURCE[: SOURCE.index("def")], [(1, 12, 1, 56)]),
        (SOURCE.replace("'{name}'", "?"), []),
        (SOURCE.replace("query = ", "# query = "), []),
        (SOURCE.replace(QUERY, ""), []),
        ("", []),
    ],
    ids=[
        "above",
        "crlf",
        "form-feed",
        "indented",
        "comment",
        "respaced",
        "moved",
        "fixed",
        "commented-out",
        "deleted",
        "emptied",
    ],
)
def test_a_finding_follows_an_edit_and_its_undoing(editor, work, text, expected):
    app = show(editor, work, ruff("S608", "Possible SQL injection", (6, 13), (6, 57)))

    assert [span(mark) for mark in editor.edit(app, text)] == expected
    assert [span(mark) for mark in editor.edit(app, SOURCE)] == [(5, 12, 5, 56)]


def test_closing_without_saving_puts_findings_back(editor, work):
    app = show(editor, work, UNUSED_IMPORT)
    assert editor.edit(app, "") == []

    editor.notify("textDocument/didClose", textDocument={"uri": app.as_uri()})

    assert lines(editor.marks(app)) == [0]


def test_a_finding_stays_on_a_line_that_is_not_utf_8(editor, work):
    text = 'run("déjà vu, Grüße")\n'
    undefined = ruff("F821", "Undefined name `run`", (1, 1), (1, 4))
    app = show(editor, work, undefined, source=text.encode("latin-1"))

    assert lines(editor.edit(app, "\n" + text)) == [1]
    assert editor.edit(app, text.replace("vu", "lu")) == []


def test_a_finding_about_spacing_goes_with_it(editor, work):
    app = show(editor, work, ruff("W291", "Trailing whitespace", (1, 6), (1, 8)), source="x = 1  \n")

    assert [span(mark) for mark in editor.edit(app, "\nx = 1  \n")] == [(1, 5, 1, 7)]
    assert editor.edit(app, "x = 1\n") == []


def test_stored_findings_are_anchored_anew_in_a_file_that_changed_after_the_review(editor, work):
    app = write_project(work)
    store(work, "reports")
    work.write("app.py", "'''Users.'''\n" * 10 + SOURCE.replace("import os\n", ""))
    work.write("codex.json", review(claim(INJECTION, 15, severity="critical")))
    editor.add_folder(work.root, reports=["codex.json"])

    [mark] = editor.marks(app)

    assert (lines([mark]), mark["message"]) == ([14], f"{INJECTION} (claude, codex)")


def test_findings_follow_a_closed_file_on_disk_and_never_jump_to_a_twin(editor, work):
    app = work.root / work.write("app.py", TWINS)
    work.write("claude.json", review(claim("Command injection", 2)))
    editor.add_folder(work.root, reports=["claude.json"])
    editor.marks(app)

    work.write("app.py", "import os\n" * 5 + TWINS)
    editor.until(lambda: lines(editor.marks(app)) == [6])
    work.write("app.py", TWINS.replace("run(command)", "run(split(command))", 1))
    editor.marks(app, 0)
    work.write("app.py", TWINS)
    assert lines(editor.marks(app)) == [1]
    app.unlink()
    editor.marks(app, 0)


def test_an_ignore_comment_hides_a_finding_once_saved(editor, work):
    app = show(editor, work, UNUSED_IMPORT)

    work.write("app.py", SOURCE.replace("import os", "import os  # revsynth: ignore"))

    editor.marks(app, 0)
    assert editor.request("revsynth/findings")["hidden"] == "1 ignored by a comment"


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 15), ("utf-16", 12), ("utf-32", 11)])
def test_columns_are_in_the_editors_units(work, encoding, start):
    finding = ruff("F821", "Undefined name `bad`", (2, 12), (2, 15), ("Rename", "good", (2, 12), (2, 15)))
    with Editor(CAPABILITIES | {"general": {"positionEncodings": [encoding]}}) as editor:
        app = show(editor, work, finding, source="# a\fb\nx = '😀é' + bad\n")
        [edit] = editor.actions(app, 1)["Fix: Rename"]["edit"]["documentChanges"][0]["edits"]

        assert span(editor.marks(app)[0]) == span(edit) == (1, start, 1, start + 3)
        assert editor.hover(app, 1, start)
        assert not editor.hover(app, 1, start - 1)
