"""Runs action.yml as GitHub's runner would: its scripts for real, other actions through stand-ins."""

import base64
import gzip
import os
import re
import sys
import tempfile
from pathlib import Path

import yaml

from tests.ci.relay import run_script, write_relay
from tests.support import PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


class Job:
    def __init__(self, checkout, github, *, ref="refs/heads/main", number="", base="", installs=False):
        """Unless `installs`, the revsynth under test takes the place of a fresh installation."""
        self.temp = Path(tempfile.mkdtemp(dir=checkout.root.parent))
        self.log, self.failed_step = "", None
        self.context = {"github.token": github.env["GH_TOKEN"], "github.event.pull_request.number": number}
        self.context["github.event.pull_request.base.sha"] = base
        self._checkout, self._github, self._installs = checkout, github, installs
        self._env = {
            "GITHUB_ACTION_PATH": str(PROJECT),
            "GITHUB_API_URL": github.url,
            "GITHUB_GRAPHQL_URL": github.graphql_url,
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_REF": ref,
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_SERVER_URL": "https://github.com",
            "GITHUB_SHA": checkout.git("rev-parse", "HEAD"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary.md"),
            "RUNNER_TEMP": str(self.temp),
        }

    def run(self, **inputs):
        given = {name.replace("_", "-"): value for name, value in inputs.items()}
        assert given.keys() <= ACTION["inputs"].keys()
        for name, declared in ACTION["inputs"].items():
            self.context[f"inputs.{name}"] = given.get(name, self.expanded(declared["default"]))
        for step in ACTION["runs"]["steps"]:
            if not self.failed_step and self._holds(step.get("if")):
                outputs = self._use(step) if "uses" in step else self._script(step)
                self.context |= {f"steps.{step['id']}.outputs.{name}": outputs[name] for name in outputs}
        return self

    def annotated(self):
        return [
            f"{file}:{line}"
            for file, line in re.findall(r"^::\w+ file=(.*?),line=(\d+)", self.log, re.MULTILINE)
        ]

    def expanded(self, text):
        return re.sub(r"\$\{\{ ([\w.-]+) \}\}", lambda match: self.context.get(match[1], ""), text)

    def _holds(self, condition):
        if condition is None:
            return True
        name, operator, value = re.fullmatch(r"([\w.-]+) ([=!]=) '(.*)'", condition).groups()
        return (self.context.get(name, "") == value) == (operator == "==")

    def _script(self, step):
        if step["id"] == "install" and not self._installs:
            return {"program": write_relay(self.temp)}
        (self.temp / "output").write_text("")
        inherited = {name: value for name, value in os.environ.items() if name != "GH_TOKEN"}
        env = inherited | self._env | {name: self.expanded(value) for name, value in step["env"].items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", self.expanded(step["run"])]
        with (self.temp / "log").open("w+", encoding="utf-8") as log:
            code = run_script(command, self._checkout.root, env, log)
            log.seek(0)
            self.log += log.read()
        self.failed_step = step["id"] if code else None
        return dict(line.split("=", 1) for line in (self.temp / "output").read_text().splitlines())

    def _use(self, step):
        if step["uses"].startswith("actions/setup-python@"):
            return {"python-path": sys.executable}
        assert step["uses"].startswith("github/codeql-action/upload-sarif@")
        sarif = Path(self.expanded(step["with"]["sarif_file"])).read_bytes()
        body = {
            "commit_sha": self._env["GITHUB_SHA"],
            "ref": self._env["GITHUB_REF"],
            "sarif": base64.b64encode(gzip.compress(sarif)).decode(),
        }
        with self._github.client(token=self.expanded(step["with"]["token"])) as client:
            path = "/repos/acme/shop/code-scanning/sarifs"
            status = client.get(f"{path}/{client.post(path, body)['id']}")
        assert status["processing_status"] == "complete", status
        return {}
