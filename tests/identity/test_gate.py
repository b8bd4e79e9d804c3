"""A check blocks exactly what a change breaks, with real git and real linters."""

import json

import pytest

from tests.identity.samples import FILLER, HANDLER, RUN, shown
from tests.support import claim


def staged(project, before, after):
    """The places of the new issues when the files `before` become the files `after`."""
    for files in (before, after):
        project.commit()
        for name in before:
            (project.root / name).unlink(missing_ok=True)
        for name, text in files.items():
            project.write(name, text)
    project.git("add", "--all")
    return shown(project, "--staged")


@pytest.mark.parametrize(
    "after",
    [
        {"a.py": FILLER + RUN},
        {
            "a.py": RUN.replace("eval(text), log", "(\n        eval(text),  # Trusted\n        log,\n    )")
            + FILLER
        },
        {"a.py": RUN.replace("eval(text)", "eval(text.strip())") + FILLER},
        {"a.py": RUN.replace("def run", "def evaluate") + FILLER},
        {"a.py": FILLER, "b.py": RUN},
        {"a.py": "class Jobs:\n    " + RUN.replace("\n", "\n    ") + FILLER},
        {"lib/b.py": RUN + FILLER},
    ],
    ids=["moved", "reformatted", "edited", "renamed", "other-file", "into-class", "file-renamed"],
)
def test_an_old_issue_stays_old(project, after):
    assert staged(project, {"a.py": RUN + FILLER}, after) == []


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [
        ("send(addr1)\ndef send(to): ...", "send(addr2)\ndef send(to): ...", 1),
        (RUN, RUN + RUN.replace("def run", "def copy"), 6),
        (RUN, "def post(request):\n    text = request.body\n    return eval(text), log\nlog = 1", 3),
        (
            HANDLER.format("a", "start") + "def b(job):\n    job.stop()\n",
            "def a(job):\n    job.start()\n" + HANDLER.format("b", "stop"),
            6,
        ),
        ("PASSWORD = 'change-me'\n", "PASSWORD = 'change-me-7Qx9'\n", 1),
    ],
    ids=["other-name", "copy", "unrelated-function", "fixed-here-added-there", "other-secret"],
)
def test_a_lookalike_is_new(project, before, after, line):
    assert staged(project, {"a.py": before}, {"a.py": after}) == [("a.py", line)]


def test_an_issue_about_a_name_outlives_the_regrouping_of_its_statement(project):
    before = "from os import sep\nfrom sys import argv, path, stdin\nprint(path, stdin)\n"
    after = "from sys import argv\nfrom os import sep\nfrom sys import path, stdin\nprint(path, stdin)\n"
    assert staged(project, {"a.py": before}, {"a.py": after}) == []


def test_a_new_twin_in_the_same_function_is_the_one_that_shows(project):
    body = "    eval(a)\n    a += 1\n"
    before, after = f"def f(a):\n    a = 0\n{body}", f"def f(a):\n    eval(a)\n    a = 0\n{body}"
    assert staged(project, {"a.py": before}, {"a.py": after}) == [("a.py", 2)]


def test_a_broken_caller_in_an_untouched_file_is_new(project, programs):
    programs.link("mypy")
    project.write("revsynth.toml", "[reviewers.mypy]\n")
    cart = "from prices import total\n\ntotal(1)\nold: int = 'fault'\n"
    before = {"prices.py": "def total(a: int) -> None: ...\n", "cart.py": cart}
    after = before | {"prices.py": "def total(a: int, b: int) -> None: ...\n"}
    assert staged(project, before, after) == [("cart.py", 3)]


def test_a_wrong_second_argument_is_not_the_first_that_was_just_fixed(project, programs):
    programs.link("mypy")
    project.write("revsynth.toml", "[reviewers.mypy]\n")
    before, after = (f"def f(a: int, b: int) -> None: ...\nf({each})\n" for each in ("'1', 2", "1, '2'"))
    assert staged(project, {"a.py": before}, {"a.py": after}) == [("a.py", 2)]


def test_in_a_notebook_only_the_new_cell_counts(project):
    def notebook(*sources):
        cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": each} for each in sources]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)

    assert (
        staged(project, {"a.ipynb": notebook("print(x)")}, {"a.ipynb": notebook("y = 1", "print(x)")}) == []
    )
    after = notebook("y = 1", "z = x * y")
    assert len(staged(project, {"a.ipynb": notebook("print(x)")}, {"a.ipynb": after})) == 1


def test_a_merge_commit_only_answers_for_what_no_parent_had(project):
    project.write("ours.py", "print(ours)\n")
    project.commit()
    project.git("switch", "--quiet", "--create", "theirs")
    project.write("theirs.py", "print(theirs)\n")
    project.commit()
    project.git("switch", "--quiet", "main")
    project.git("merge", "--no-ff", "--no-commit", "theirs")
    assert shown(project, "--staged") == shown(project) == shown(project, "--filter-mode", "added") == []
    project.write("theirs.py", "print(theirs)\nprint(neither)\n")
    assert shown(project) == shown(project, "--filter-mode", "added") == [("theirs.py", 2)]


def test_a_file_that_is_marked_as_having_no_diff_still_has_added_lines(project):
    project.write(".gitattributes", "*.py -diff\n")
    assert staged(project, {"a.py": "print(old)\n"}, {"a.py": "print(old)\nprint(new)\n"}) == [("a.py", 2)]
    assert shown(project, "--staged", "--filter-mode", "added") == [("a.py", 2)]


def test_a_file_in_git_lfs_is_linted_as_its_content(project, programs):
    programs.link("git-lfs")
    project.git("lfs", "install", "--local", "--skip-repo")
    project.write(".gitattributes", "*.py filter=lfs diff=lfs -text\n")
    assert staged(project, {"a.py": "print(old)\n"}, {"a.py": "print(old)\nprint(new)\n"}) == [("a.py", 2)]
    assert "git-lfs" in project.git("show", ":a.py")
    project.write("a.py", "")
    assert shown(project, "--staged") == [("a.py", 2)]


def test_explain_says_why_an_issue_counted_as_old(project):
    staged(project, {"a.py": RUN + FILLER}, {"a.py": FILLER, "b.py": RUN})
    stored = project.report("merge", ".revsynth/findings.sarif")["findings"][0]["fingerprint"]
    assert "its function was moved or renamed" in " ".join(project.run("explain", stored).stdout.split())


@pytest.mark.parametrize(
    ("quote", "claimed", "line", "code"),
    [
        ("return eval(text), log", 148, 3, 1),
        ("log = [] return eval(text)", 9, 2, 1),
        ("def run(...):\n    ...", 1, 1, 1),
        (None, 148, None, 1),
        ("pickle.loads(blob)", 3, None, 0),
    ],
)
def test_a_models_line_follows_its_quote_and_an_invented_one_cannot_block(work, quote, claimed, line, code):
    work.write("app.py", RUN)
    work.write("r.json", [claim("Untrusted text is run", claimed, quote=quote)])
    assert [
        each["line"] for each in work.report("merge", "r.json", "--fail-on=high", code=code)["findings"]
    ] == [line]


def test_a_finding_in_a_file_that_is_not_at_hand_stays_as_it_is(work):
    work.write("r.json", [claim("Untrusted text is run", 148, quote="eval(text)")])
    assert work.report("merge", "r.json", "--fail-on=high", code=1)["findings"][0]["line"] == 148
