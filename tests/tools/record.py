"""Record what the installed linters print for the sample project: python -m tests.tools.record.

The reports whose names start with `old-` came from earlier releases in the same way. Those of gitleaks, and
`old-cppcheck*` and `old-zizmor.json`, were written from the tools' documentation and source.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import PROJECT

SAMPLE_PROJECT = PROJECT / "tests/data/tools/project"
REPORTS = PROJECT / "tests/data/tools/reports"
# For each report, the folder that the tool runs in and its command.
COMMANDS = {
    "actionlint.json": ("", "actionlint -format '{{json .}}'"),
    "actionlint.txt": ("", "actionlint"),
    "basedpyright.json": ("python", "basedpyright --outputjson"),
    "basedpyright.txt": ("python", "basedpyright"),
    "biome.json": ("web", "biome lint --reporter=json src/main.js"),
    "biome.txt": ("web", "biome lint src/main.js"),
    "biome-concise.txt": ("web", "biome lint --reporter=concise src/main.js"),
    "clang-tidy.txt": ("c", "clang-tidy meter.c"),
    "clippy.json": ("rust", "cargo clippy --offline --all-targets --message-format=json"),
    "cppcheck.txt": ("c", "cppcheck meter.c"),
    "cppcheck.xml": ("c", "cppcheck --xml meter.c"),
    "detect-secrets.json": ("", "detect-secrets scan --no-verify deploy/settings.cfg"),
    "detect-secrets.txt": ("", "detect-secrets-hook --no-verify deploy/settings.cfg"),
    "eslint.txt": ("web", "eslint src/main.js"),
    "golangci-lint.json": ("go", "golangci-lint run --output.json.path=stdout"),
    "golangci-lint.txt": ("go", "golangci-lint run"),
    "golangci-lint-tab.txt": ("go", "golangci-lint run --output.tab.path=stdout"),
    "govet.json": ("go", "go vet -json ./..."),
    "hadolint.json": ("", "hadolint --format=json deploy/Dockerfile"),
    "hadolint.txt": ("", "hadolint deploy/Dockerfile"),
    "hadolint-gnu.txt": ("", "hadolint --format=gnu deploy/Dockerfile"),
    "markdownlint.json": ("", "markdownlint --json docs/guide.md"),
    "markdownlint.txt": ("", "markdownlint-cli2 docs/guide.md"),
    "oxlint.json": ("web", "oxlint --format=json src/main.js"),
    "oxlint.txt": ("web", "oxlint --format=default src/main.js"),
    "oxlint-agent.txt": ("web", "oxlint --format=agent src/main.js"),
    "oxlint-stylish.txt": ("web", "oxlint --format=stylish src/main.js"),
    "oxlint-unix.txt": ("web", "oxlint --format=unix src/main.js"),
    "pyrefly.json": ("python", "pyrefly check --output-format=json"),
    "pyrefly.txt": ("python", "pyrefly check"),
    "pyrefly-min.txt": ("python", "pyrefly check --output-format=min-text"),
    "rubocop.json": ("ruby", "rubocop --cache=false --format=json"),
    "rubocop.txt": ("ruby", "rubocop --cache=false --display-cop-names"),
    "rubocop-simple.txt": ("ruby", "rubocop --cache=false --display-cop-names --format=simple"),
    "staticcheck.json": ("go", "staticcheck -f json ./..."),
    "staticcheck.txt": ("go", "staticcheck ./..."),
    "staticcheck-stylish.txt": ("go", "staticcheck -f stylish ./..."),
    "stylelint.json": ("web", "stylelint --formatter=json src/site.css"),
    "stylelint.txt": ("web", "stylelint src/site.css"),
    "stylelint-compact.txt": ("web", "stylelint --formatter=compact src/site.css"),
    "stylelint-unix.txt": ("web", "stylelint --formatter=unix src/site.css"),
    "tsc.txt": ("web", "tsc --noEmit"),
    "tsc-pretty.txt": ("web", "tsc --noEmit --pretty"),
    "ty.txt": ("python", "ty check"),
    "ty-concise.txt": ("python", "ty check --output-format=concise"),
    "yamllint.txt": ("", "yamllint deploy"),
    "yamllint-github.txt": ("", "yamllint --format=github deploy"),
    "yamllint-parsable.txt": ("", "yamllint --format=parsable deploy"),
    "zizmor.json": ("", "zizmor --offline --format=json ."),
    "zizmor.txt": ("", "zizmor --offline ."),
}


def record(commands):
    folders = [str(PROJECT / ".tools/bin"), str(PROJECT / ".tools/node_modules/.bin"), os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(folders), "GOTOOLCHAIN": "local", "GOPROXY": "off"}
    with TemporaryDirectory() as name:
        root = Path(name).resolve() / "shop"
        shutil.copytree(SAMPLE_PROJECT, root)
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
        environment["CARGO_TARGET_DIR"] = str(root / "target")
        for report, (folder, command) in commands.items():
            done = subprocess.run(
                shlex.split(command),
                cwd=root / folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            (REPORTS / report).write_text(done.stdout.replace(str(root), "/ci/shop"), encoding="utf-8")


if __name__ == "__main__":
    record(COMMANDS)
