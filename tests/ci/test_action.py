import json
import os
from pathlib import Path

import pytest

from tests.ci.runner import ACTION, Job
from tests.pull_request.hub import Hub
from tests.support import claim


def annotations(job):
    return [line for line in job.log.splitlines() if line.startswith("::") and " file=" in line]


def test_no_expression_is_pasted_into_a_script():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts
    assert not [script for script in scripts if "${{" in script]


def test_a_scan_annotates_summarises_and_uploads(shop, github):
    job = Job(shop, github).run()
    assert job.failed_step is None, job.log
    merged = json.loads(Path(job.expanded(ACTION["outputs"]["sarif"]["value"])).read_text())
    assert len(github.scanning.open_alerts()) == len(merged["runs"][0]["results"]) > 3
    assert annotations(job)
    assert "bandit" in (job.temp / "summary.md").read_text()
    assert shop.git("status", "--porcelain") == ""


def test_a_pull_request_fails_on_its_own_lines_after_a_whole_upload(shop, github):
    base = shop.git("rev-parse", "HEAD")
    shop.write("new.py", "total = eval(input())\n")
    shop.commit()
    odd_name = "$(touch made) 'a b'.json"
    shop.write(odd_name, {"findings": [claim("Input is run as code", 1, "new.py")]})
    shop.write("-old.json", {"findings": [claim("Stock can go negative", 1, "pyproject.toml")]})
    job = Job(shop, github, ref="refs/pull/7/merge").run(
        reports=f"claude={odd_name}\n\n  -old.json\n", diff=base, fail_on="high", category="ai review"
    )
    assert job.failed_step == "verdict", job.log
    assert [line.split(",")[0] for line in annotations(job)] == ["::error file=new.py"]
    assert len(github.scanning.open_alerts("refs/pull/7/merge", "ai review")) == 2
    assert not (shop.root / "made").exists()


@pytest.mark.parametrize(
    ("upload", "failed_step", "uploads"),
    [("true", "scan", 0), ("false", "verdict", 0), ("force", "verdict", 1)],
)
def test_a_failed_reviewer_fails_the_job_and_closes_no_alert(shop, github, upload, failed_step, uploads):
    shop.write("reports/claude.json", {"findings": [claim("Stock can go negative")]})
    shop.write("reports/codex.json", '{"findings": [')
    job = Job(shop, github).run(reports="reports", upload=upload)
    assert (job.failed_step, len(github.scanning.uploads)) == (failed_step, uploads), job.log
    assert "::warning title=The review is incomplete::codex failed" in job.log


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"mode": "pr"}, "mode must be"),
        ({"upload": "yes"}, "upload must be"),
        ({"mode": "pull-request"}, "needs a pull_request event"),
        ({"reports": "absent.json"}, "cannot read absent.json"),
    ],
)
def test_bad_inputs_are_explained(shop, github, inputs, words):
    job = Job(shop, github, installs=inputs.get("mode") == "pr").run(**inputs)
    assert job.failed_step
    assert words in job.log
    assert not github.requests


@pytest.mark.parametrize("access", ["write", "read"])
def test_a_pull_request_gets_a_review_or_else_annotations(github, tool, tmp_path, access):
    hub = Hub(github, tmp_path, {"revsynth.toml": "[reviewers.ruff]\n", "app.py": "total = 1\n"})
    pull = hub.open({"app.py": "total = 1\nprint(totl)\n"})
    github.permissions = {"pull-requests": access}
    job = Job(hub.clone(tmp_path / "checkout"), github, number="1").run(mode="pull-request")
    assert job.failed_step is None, job.log
    if access == "write":
        assert (pull.comments(), annotations(job)) == ([("app.py", 2)], [])
    else:
        assert (pull.reviews, "file=app.py,line=2," in annotations(job)[0]) == ([], True)
    assert not github.scanning.uploads


@pytest.mark.skipif("TEST_ACTION_INSTALL" not in os.environ, reason="downloads; set TEST_ACTION_INSTALL=1")
def test_it_installs_itself_without_running_the_checkouts_code(shop, github):
    for name in ("venv.py", "pip.py"):
        shop.write(name, "raise SystemExit(1)\n")
    job = Job(shop, github, installs=True).run()
    assert job.failed_step is None, job.log
    assert job.context["steps.install.outputs.program"].startswith(str(job.temp))
    assert github.scanning.open_alerts()
