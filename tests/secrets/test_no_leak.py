"""A planted secret is in no output, stored file, prompt or request."""

import json
import random
import string
from pathlib import Path

import pytest

from revsynth.service.render import FORMATS
from tests.ai import stand_ins

# This scanner gives only a line, and a second reviewer repeats each line that it dislikes, even when it crashes.
SCANNER = """
import json, sys
results = [
    {"ruleId": "generic-secret", "message": {"text": "A key is in the code"}, "locations": [
        {"physicalLocation": {"artifactLocation": {"uri": file}, "region": {"startLine": number}}}]}
    for file in sys.argv[1:] for number, line in enumerate(open(file), 1) if line.startswith("UPLINK")
]
print(json.dumps({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan"}}, "results": results}]}))
"""
PARROT = """
import sys
for file in sys.argv[1:]:
    for number, line in enumerate(open(file), 1):
        if "=" in line:
            print(f"{file}:{number}:1: warning: I dislike {line.strip()}")
"""
CRASHER = "import sys; sys.exit('cannot parse ' + ' '.join(open(sys.argv[1]).read().split()))"
SETTINGS = """
[reviewers.ruff]
[reviewers.scan]
command = ["scan", "{files}"]
include = ["*.py"]
[reviewers.parrot]
command = ["parrot", "{files}"]
include = ["*.py"]
[reviewers.crasher]
command = ["crasher", "{files}"]
include = ["*.py"]
optional = true
[engines.claude]
"""


def planted(seed):
    """A secret, and a module in which a scanner or a rule finds it and others have reason to quote it."""
    rng = random.Random(seed)
    alphabet = rng.choice([string.hexdigits, string.ascii_letters + string.digits, string.digits + "xyz-_+/"])
    secret = "k7" + "".join(rng.choices(alphabet, k=rng.randint(10, 50)))
    lines = [
        f"{['UPLINK', 'password'][seed % 2]} = '{secret}';  # BAD",
        f"header = f'Bearer {secret}'  # BAD",
        "print(nope)",
    ]
    rng.shuffle(lines)
    return secret, "\n".join(["import os", *lines, ""])


def holders(secret, texts):
    """Ten characters of it are a leak too."""
    pieces = [secret[start : start + 10] for start in range(len(secret) - 9)]
    return [name for name, text in texts.items() if any(piece in text for piece in pieces)]


def files_under(folder):
    return {str(path): path.read_text("latin-1") for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def project(repo, programs, ruff):
    scripts = {
        "scan": SCANNER,
        "parrot": PARROT,
        "crasher": CRASHER,
        "claude": Path(stand_ins.__file__).read_text(),
    }
    for name, source in scripts.items():
        programs.script(name, source)
    repo.write("revsynth.toml", SETTINGS)
    repo.write("ruff.toml", '[lint]\nselect = ["F", "S105", "Q", "E703"]\n')
    repo.commit()
    return repo


@pytest.mark.parametrize(("seed", "format_name"), list(enumerate(FORMATS)))
def test_no_report_stored_file_or_prompt_holds_it(project, programs, tmp_path, seed, format_name):
    secret, source = planted(seed)
    project.write("app.py", source)
    summary = tmp_path / "summary.md"
    checked = project.run("check", "--format", format_name, code=1, env={"GITHUB_STEP_SUMMARY": str(summary)})
    merged = project.run("merge", ".revsynth/findings.sarif", "--format", format_name, code=None)
    texts = {
        "check": checked.stdout + checked.stderr,
        "merge": merged.stdout + merged.stderr,
        "summary": summary.read_text() if summary.exists() else "",
        "prompts": json.dumps(programs.calls("claude")),
    }
    assert "cannot parse" in checked.stderr
    assert "nope" in checked.stdout
    assert "Bearer" in texts["prompts"]
    assert holders(secret, texts | files_under(project.root / ".revsynth")) == []


@pytest.mark.parametrize("seed", [20, 21])
def test_no_other_command_repeats_it_and_none_writes_a_mask_into_the_code(project, seed):
    secret, source = planted(seed)
    project.write("app.py", source)
    ids = [entry["fingerprint"] for entry in project.report("check", code=1)["findings"] if "•" in str(entry)]
    texts = {name: project.run("explain", name).stdout for name in ids[:3]}
    texts["dismiss"] = str(project.run("dismiss", ids[0], "--reason", "It is a test value"))
    texts["baseline"] = str(project.run("baseline"))
    [baseline] = project.root.glob("*baseline*")
    assert holders(secret, texts | {"file": baseline.read_text()}) == []
    assert project.report("check", "--all")["findings"] == []

    baseline.unlink()
    project.run("check", "--fix", code=None)
    assert "import os" not in project.read("app.py")
    assert project.read("app.py").count(secret) == 2


def test_converted_output_does_not_hold_it(work):
    secret, _ = planted(30)
    work.write("app.py", f"password = '{secret}'\n")
    work.write("bandit.txt", f"app.py:1:12: S105 Possible hardcoded password: '{secret}'\n")
    converted = work.run("convert", "bandit.txt").stdout
    assert holders(secret, {"convert": converted}) == []
    assert work.report("merge", work.write("out.sarif", converted)) == work.report("merge", "bandit.txt")


def test_a_prompt_holds_none_that_an_earlier_check_found(project, programs):
    (removed, _), (imported, _) = planted(40), planted(41)
    project.write("app.py", f"import keys\npassword = '{removed}'\n")
    project.write("keys.py", f"UPLINK = '{imported}'\n")
    project.commit()
    project.run("check", "--all", "--no-ai", code=None)
    project.write("app.py", "import keys\npassword = keys.read()\n")
    project.run("check", "--agents", "security", code=None)
    [call] = programs.calls("claude")
    assert "-password = '•" in call["prompt"]
    assert "UPLINK = '•" in call["prompt"]
    assert holders(removed, {"prompt": call["prompt"]}) + holders(imported, {"prompt": call["prompt"]}) == []


def test_the_error_about_a_scanners_broken_report_does_not_hold_it(work):
    secret, _ = planted(60)
    work.write("gitleaks.json", f'[{{"Secret": "{secret}", "Fi')
    error = work.run("merge", "gitleaks.json", code=2).stderr
    assert "failed" in error
    assert holders(secret, {"error": error}) == []
