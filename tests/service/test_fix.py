import ast
import json
import sys

import pytest

from revsynth.model import Edit, Finding, Fix, Location
from revsynth.source.edits import Text, lines_under, still_applies
from revsynth.source.python_syntax import keeping_syntax
from revsynth.source.staleness import is_misplaced
from tests.lsp.samples import UNUSED_IMPORT, ruff


def fix_of(lines, *span, text=""):
    place = Location("app.py", *span)
    return Fix("", (Edit(place, text, lines_under(place, lines)),), exact=True)


def test_each_block_keeps_a_statement_and_the_file_is_parsed_three_times(monkeypatch):
    text = Text("if a:\n    import os\n    import re\n" * 200)
    fixes = [fix_of(text.lines, line, 1, line + 1, 1) for line in range(1, 601) if line % 3 != 1]
    parses, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda code: parses.append(code) or parse(code))

    assert keeping_syntax(fixes, "app.py", text) == fixes[::2]
    assert len(parses) == 3


def test_fixes_that_clash_in_another_way_leave_the_file_valid():
    text = Text("x = a, b\n")
    fixes = [fix_of(text.lines, 1, 5, 1, 8), fix_of(text.lines, 1, 8, 1, 9)]
    assert keeping_syntax(fixes, "app.py", text) == fixes[:1]


@pytest.mark.parametrize(
    ("source", "finding"),
    [
        ("import json\nimport os\n", UNUSED_IMPORT),
        ("import re\nimport os\n", UNUSED_IMPORT),
        (
            "import json\nx = 1  \n",
            ruff("W291", "Trailing whitespace", (1, 6), (1, 8), ("Remove", "", (1, 6), (1, 8))),
        ),
    ],
)
def test_a_report_that_was_made_on_other_text_fixes_nothing(repo, source, finding):
    repo.write("app.py", source)
    command = [sys.executable, "-c", f"print({json.dumps([finding])!r})"]
    repo.write("revsynth.toml", f"[reviewers.saved]\ncommand = {json.dumps(command)}\n")

    assert "No exact fix applies" in repo.run("check", "app.py", "--fix", code=None).stderr
    assert repo.read("app.py") == source


@pytest.mark.parametrize(
    ("message", "source", "expected"),
    [
        ("`os.path` imported but unused", "from os import path", False),
        ("'a.b' imported but unused", "from a import (\n    b,\n)", False),
        ("'os' imported but unused", "import json\nimport os", True),
        ("Undefined name `addr`", "", True),
        ("Use `pathlib` instead", "open(name)", False),
    ],
)
def test_a_finding_is_misplaced_if_its_subject_is_not_there(message, source, expected):
    finding = Finding("lint", "lint", message, file="app.py", line=1, tool="lint")
    assert is_misplaced(finding, source.split("\n")) == expected


def test_a_long_line_is_recorded_briefly_and_any_change_to_it_is_noticed():
    line = "x = 1; " * 5000
    fix = fix_of([line], 1, 1, 1, 2)

    assert len(fix.edits[0].before) < 50
    assert still_applies(fix, [line])
    assert not still_applies(fix, [line + "y"])


@pytest.mark.parametrize("before", ["import os", "import os\nimport sys"], ids=["today", "released"])
def test_deleting_a_line_does_not_depend_on_the_next(before):
    fix = Fix("", (Edit(Location("app.py", 1, 1, 2, 1), "", before),))

    assert still_applies(fix, ["import os", "x = 1"])
    assert not still_applies(fix, ["import json", "import sys"])
