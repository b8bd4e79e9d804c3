import pytest

from tests.lsp.editor import lines, span
from tests.lsp.samples import UNUSED_IMPORT, ruff, show
from tests.support import claim


def unused(name, line, column=8):
    edit = (f"Remove unused import: `{name}`", "", (line, 1), (line + 1, 1))
    return ruff("F401", f"`{name}` imported but unused", (line, column), (line, column + len(name)), edit)


def test_fixing_one_import_leaves_its_neighbour_its_fix(editor, work):
    text = "import os\nimport sys\nrun()\n"
    app = show(editor, work, UNUSED_IMPORT, unused("sys", 2), source=text)

    text = editor.fixed(app, 1, text)
    assert lines(editor.edit(app, text)) == [0]

    assert editor.fixed(app, 0, text) == "run()\n"


def test_no_fix_takes_the_last_statement_from_a_block(editor, work):
    text = "if a:\n    import os\n    import re\n"
    app = show(editor, work, unused("os", 2, 12), unused("re", 3, 12), source=text)

    text = editor.fixed(app, 2, text)

    assert lines(editor.edit(app, text)) == [1]
    assert editor.fixed(app, 1, text) is None


def test_an_edit_whose_line_is_gone_does_not_land_on_one_that_reads_the_same(editor, work):
    finding = ruff("X1", "Needs a module", (4, 1), (4, 4), ("Import it", "import io\n", (2, 1), (2, 1)))
    app = show(editor, work, finding, source="a = 1\n\nb = 2\nrun()\n")
    assert editor.fixed(app, 3, app.read_text())

    text = "def f():\n    pass\nb = 2\nrun()\n"
    assert lines(editor.edit(app, text)) == [3]
    assert editor.fixed(app, 3, text) is None


@pytest.mark.parametrize(
    "code",
    [
        "if x:\n    stop()\nrun(x)",
        "    if x:\n        stop()\n    run(x)",
        "if x:\n        stop()\n    run(x)",
        "\n        if x:\r\n            stop()\r\n        run(x)\n",
    ],
    ids=["margin", "in place", "first line bare", "too deep"],
)
def test_a_models_code_gets_the_indentation_of_its_place(editor, work, code):
    app = show(editor, work, claim("Unchecked", 2, fix_code=code), source="def f(x):\n    run(x)\n")

    assert editor.previewed(app, 1) == "def f(x):\n    if x:\n        stop()\n    run(x)\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if x:  # Not None.\n    go(x)", "    if x:  # Not None.\n        go(x)"),
        ("y = x\n    go(y)", "    y = x\n    go(y)"),
        ("go(x)\n    .wait()", "    go(x)\n        .wait()"),
    ],
)
def test_a_second_line_is_indented_further_only_if_it_belongs_to_the_first(editor, work, code, expected):
    app = show(editor, work, claim("Unchecked", 2, fix_code=code), source="def f(x):\n    run(x)\n")

    assert editor.previewed(app, 1) == f"def f(x):\n{expected}\n"


def test_floor_division_is_not_taken_for_a_comment(editor, work):
    app = show(editor, work, claim("The count is twice too high", 2), source="def half(n):\n    result = n\n")

    assert lines(editor.edit(app, "def half(n):\n    result = n  # // 2\n")) == [1]
    assert editor.edit(app, "def half(n):\n    result = n // 2\n") == []


def test_the_most_exact_range_is_marked_when_linters_agree(editor, work):
    app = work.root / work.write("app.py", "total = price + 1\n")
    work.write("reports/flake8.txt", "app.py:1:9: F821 undefined name 'price'\n")
    work.write("reports/ruff.json", [ruff("F821", "Undefined name `price`", (1, 9), (1, 14))])
    editor.add_folder(work.root, reports=["reports"])

    [mark] = editor.marks(app)

    assert (span(mark), mark["message"][-14:]) == ((0, 8, 0, 13), "(flake8, ruff)")
