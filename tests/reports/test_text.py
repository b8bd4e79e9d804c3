import os
import pty
import re
import subprocess

import pytest

from revsynth.reports.markdown_text import escape, escape_line, fenced, inline_code
from tests.support import REVSYNTH, claim, sarif_log, sarif_result


def without_ids(text):
    return re.sub(r"\b[0-9a-f]{8}\b", "ID", text)


def on_terminal(work, *args, **env):
    ours, theirs = pty.openpty()
    subprocess.run(
        [REVSYNTH, *args], cwd=work.root, stdout=theirs, env=os.environ | {"TERM": "xterm"} | env, check=True
    )
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as screen:
        return screen.read(10_000).decode()


def test_the_report_is_grouped_by_file_with_the_worst_first(work):
    work.write("app.py", "def share(total, count):\n    return total / count\n")
    work.write(
        "claude.json", [claim("Division by zero when count is 0", 2, severity="important", fix="Guard it.")]
    )
    work.write("codex.json", [claim("count may be 0, a division by zero", 2, severity="low", confidence=0.7)])
    hidden = sarif_result("Quiet", suppressions=[{"kind": "inSource"}])
    work.write("lint.json", sarif_log(hidden, sarif_result("No lock file", locations=[])))
    assert without_ids(work.run("merge", "lint.json", "claude.json", "codex.json").stdout) == (
        "app.py\n"
        "  high      app.py:2  ID\n"
        "            count may be 0, a division by zero\n"
        "            │ return total / count\n"
        "            Fix: Guard it.\n"
        "            Disputed: claude says high, codex says low\n"
        '            claude, codex · confidence 80% · rated "important"\n'
        "\n"
        "Whole project\n"
        "  medium    (project)  ID\n"
        "            No lock file\n"
        "            lint R1 · confidence 70%\n"
        "\n"
        "Hidden: 1 suppressed by its tool.\n"
        "4 findings, 2 issues, 1 hidden (shown: 1 high, 1 medium)\n"
    )


def test_a_long_list_is_capped_but_not_in_a_file(work):
    work.write("lint.json", sarif_log(*(sarif_result(line=line, rule=f"R{line}") for line in range(1, 41))))
    assert "… and 10 more (10 medium). --limit 0 lists them all." in work.run("merge", "lint.json").stdout
    assert work.run("merge", "lint.json", "--limit", "0").stdout.count("app.py:") == 40
    work.run("merge", "lint.json", "-o", "out.txt")
    assert work.read("out.txt").count("app.py:") == 40


def test_paths_can_be_clicked_from_a_subfolder(repo):
    repo.write("app.py", "x = 1\n")
    repo.write("docs/r.json", [claim("Unclear name", 1)])
    assert "../app.py:1" in repo.run("merge", "r.json", cwd="docs").stdout


def test_colour_is_for_terminals_and_yields_to_no_color(work):
    work.write("r.json", [claim("Unclear name")])
    assert "\x1b[" in on_terminal(work, "merge", "r.json")
    assert "\x1b[" not in on_terminal(work, "merge", "r.json", NO_COLOR="1")


def test_reviewers_cannot_drive_the_terminal_or_a_ci_runner(work):
    nasty = "::error::a\x1b[2J\x9b31m\x07\u202e b\r\n::add-mask::c ##[group]d"
    work.write("r.json", {"agent": nasty, "findings": [claim(nasty, file=nasty, fix=nasty)], "error": nasty})
    done = work.run("merge", "r.json", code=2)
    for output in (done.stdout, done.stderr):
        assert "\\x1b[2J" in output
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|^\s*::|##\[", output, re.MULTILINE)


def test_explain_shows_the_members_the_evidence_and_the_sum(work):
    work.write("claude.json", [claim("Division by zero when count is 0", why_it_matters="The job dies.")])
    work.write("codex.json", [claim("count may be 0, a division by zero", 11, confidence=0.7)])
    inputs = ("claude.json", "codex.json")
    fingerprint = work.report("merge", *inputs)["findings"][0]["fingerprint"]
    text = " ".join(
        work.run("explain", fingerprint[:6], *inputs, "--min-severity", "critical").stdout.split()
    )
    for expected in (
        "1. claude high, confidence 80%, app.py:10",
        "Why it matters: The job dies.",
        "2 and 1: both are about division-by-zero",
        "lines 11 and 10",
        "Priority 2.7 Weight 3 times confidence 0.9.",
        "plus 0.1 for each further engine (codex)",
        "Hidden: below the minimum severity",
    ):
        assert expected in text
    assert "no issue has the id zzzz" in work.run("explain", "zzzz", *inputs, code=2).stderr
    assert "there are no stored findings" in work.run("explain", fingerprint, code=2).stderr


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Use `a<b` in snake_case", "Use `a<b` in snake_case"),
        ("<!-- x --> **b** [l](u)", r"&lt;!-- x --&gt; \*\*b\*\* \[l\](u)"),
        ("@you #12 https://a.example", "@\u200byou #\u200b12 https:\u200b//a.example"),
        ("# Title", r"\# Title"),
        ("`a | @you`", "a \\| @\u200byou"),
    ],
)
def test_markdown_in_reviewers_text_is_literal(text, markdown):
    assert escape_line(text) == markdown


def test_code_cannot_leave_its_fence_or_pose_as_a_suggestion():
    assert fenced("```\nx", "suggestion") == "````text\n```\nx\n````"
    assert inline_code("a`b") == "`` a`b ``"
    assert escape("Try:\n```suggestion\n@you").split("\n") == ["Try:", "", "```text", "@you", "```", ""]


def test_hidden_counts_issues_for_people_and_findings_in_json(work):
    for engine in ("claude", "codex"):
        work.write(f"{engine}.json", [claim("Division by zero when count is 0", severity="low")])
    command = ("merge", "claude.json", "codex.json", "--min-severity", "high")
    assert (
        work.run(*command).stdout == "Hidden: 1 below the minimum severity.\n2 findings, 0 issues, 1 hidden\n"
    )
    assert work.report(*command)["summary"]["hiddenFindings"] == 2


def test_one_rules_many_repeats_fold_into_one_entry(work):
    repeats = [sarif_result(f"Unused name {n}", f"{n % 2}.py", n) for n in range(1, 41)]
    few = [sarif_result("Too long", line=n, rule="R2") for n in range(1, 6)]
    work.write("lint.json", sarif_log(*repeats, *few))
    text = work.run("merge", "lint.json").stdout
    assert (text.count("Unused name"), text.count("Too long")) == (1, 5)
    assert "+ 39 more of lint R1 in 2 files: 0.py:4, 0.py:6, 0.py:8, …" in text
    assert text.endswith("--limit 0 lists them all.\n45 findings, 45 issues (45 medium)\n")
    assert work.run("merge", "lint.json", "--limit", "0").stdout.count("Unused name") == 40
    assert len(work.report("merge", "lint.json")["findings"]) == 45
