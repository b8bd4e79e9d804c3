"""Reviews that several reports are tried on."""

from revsynth.model import Finding, Issue, Location, Review, Run
from tests.support import claim

EVAL = "The expression from the request is passed to eval, which allows arbitrary code execution"
THREAD = "https://github.example/shop/pull/1#discussion_r7"


def linter_and_model(work):
    """A confident model puts an `eval` three lines above where ruff finds it."""
    work.write("app.py", "".join(f"step({number})\n" for number in range(1, 9)) + "eval(text)\n")
    return [
        work.write("claude.json", [claim(EVAL, 6, confidence=1)]),
        work.write("ruff.json", [ruff_result("S307", "Use of possibly insecure function", 9, 1, 11)]),
    ]


def report_older_than_its_file(work):
    work.write("app.py", "# A line that came later.\nimport os\n")
    return [work.write("ruff.json", [ruff_result("F401", "`os` imported but unused", 1, 8, 10)])]


def ruff_result(code, message, line, column, end_column):
    return {
        "code": code,
        "message": message,
        "filename": "app.py",
        "location": {"row": line, "column": column},
        "end_location": {"row": line, "column": end_column},
        "fix": None,
        "noqa_row": line,
    }


def posted_and_dependency():
    """Two bots' comments on one fault in different files, and an advisory."""
    text = "The cache is never cleared.\n\nClear it:\n```python\nif stale:\n    cache.clear()\n```"
    first = Finding(
        "copilot",
        "copilot",
        text,
        file="app.py",
        line=3,
        code="old()",
        url=THREAD,
        is_posted=True,
        is_outdated=True,
    )
    second = Finding(
        "bugbot",
        "bugbot",
        "Stale cache",
        file="cache.py",
        line=40,
        is_posted=True,
        related=(Location("job.py", 7),),
    )
    advisory = Finding(
        "osv",
        "osv",
        "Leaks a header",
        file="uv.lock",
        tool="osv",
        package="requests",
        advisories=("CVE-2023-32681",),
    )
    issues = (
        Issue((first, second), "medium", 0.8, "AGREE", "correctness", "", "a" * 32),
        Issue((advisory,), "medium", 0.7, "COMPLEMENT", "security", "", "b" * 32),
    )
    return Review(tuple(Run(name, name) for name in ("copilot", "bugbot", "osv")), issues, ())
