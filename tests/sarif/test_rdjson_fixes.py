"""One click applies one of reviewdog's suggestions, so a fix must be a single one."""

import json

import pytest

IMPORT = "import os\n"
CALL = "print('é', end='')\nexit(1)\n"


def suggestions(work, source):
    """Ruff replaces `exit` with `sys.exit`, and adds the import in another edit."""
    work.write("ruff.toml", '[lint]\nselect = ["PLR1722", "S105"]\nextend-safe-fixes = ["PLR1722"]\n')
    report = json.loads(work.run("check", work.write("a.py", source), "--format", "rdjson", code=None).stdout)
    return [suggestion for each in report["diagnostics"] for suggestion in each.get("suggestions", ())]


def applied(source, suggestion):
    lines, span = source.encode().splitlines(keepends=True), suggestion["range"]
    start, end = (
        len(b"".join(lines[: at["line"] - 1])) + at["column"] - 1 for at in (span["start"], span["end"])
    )
    return (source.encode()[:start] + suggestion["text"].encode() + source.encode()[end:]).decode()


def test_a_fix_of_several_edits_is_one_suggestion(work, ruff):
    [suggestion] = suggestions(work, IMPORT + CALL)
    assert applied(IMPORT + CALL, suggestion) == "import os\nimport sys\nprint('é', end='')\nsys.exit(1)\n"


@pytest.mark.parametrize("between", ["print()\n" * 40, "token = 'made-up-51c9e07a'\n"])
def test_a_fix_is_not_offered_across_much_code_or_a_secret(work, ruff, between):
    assert suggestions(work, IMPORT + between + CALL) == []
