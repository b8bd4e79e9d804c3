"""Run the real linters on tests/data/faulty and tests/data/clean, and save what they print.

python tests/converters/record.py [PREFIX...]

The programs are taken from PATH. The output of one that is not installed is left as it is.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

DATA = Path(__file__).resolve().parents[1] / "data"
# Stands for the folder that the tools ran in.
CHECKOUT = "/ci/project"
RUFF = "ruff check --isolated --no-cache --select F app"
PYLINT = "pylint --disable C,R --persistent n app/greet.py"
SEMGREP = "semgrep scan --config semgrep.yaml --metrics off --disable-version-check --quiet app"
COMMANDS = {
    "ruff.json": f"{RUFF} --output-format json",
    "ruff.jsonl": f"{RUFF} --output-format json-lines",
    "ruff.txt": RUFF,
    "ruff-concise.txt": f"{RUFF} --output-format concise",
    "ruff.sarif": f"{RUFF} --output-format sarif",
    "ruff.rdjson": f"{RUFF} --output-format rdjson",
    "ruff-gitlab.json": f"{RUFF} --output-format gitlab",
    "pylint.json": f"{PYLINT} --output-format json",
    "pylint2.json": f"{PYLINT} --output-format json2",
    "pylint.txt": PYLINT,
    "flake8.txt": "flake8 --isolated app",
    "bandit.json": "bandit --quiet --recursive --format json app",
    "mypy.txt": "mypy app",
    "mypy-columns.txt": "mypy --show-error-end --show-error-context app",
    "mypy-pretty.txt": "mypy --pretty app",
    "mypy.jsonl": "mypy --output json app",
    "pyright.json": "pyright --outputjson app",
    "eslint.json": "eslint --format json web",
    "shellcheck.json": "shellcheck --format json deploy.sh",
    "shellcheck1.json": "shellcheck --format json1 deploy.sh",
    "shellcheck.txt": "shellcheck --format gcc deploy.sh",
    "shellcheck.xml": "shellcheck --format checkstyle deploy.sh",
    "semgrep.json": f"{SEMGREP} --json",
    "semgrep.sarif": f"{SEMGREP} --sarif",
    "gcc.txt": "gcc -Wall -fsyntax-only native/count.c",
    "go-vet.txt": "go vet ./cmd",
}
REPORT_ON_STDERR = ("gcc", "go")
OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "SEMGREP_SEND_METRICS": "off", "LC_ALL": "C.UTF-8"}


def record(project, names):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "project"
        for part in (project, "settings"):
            shutil.copytree(DATA / part, folder, dirs_exist_ok=True)
        # Go keeps its telemetry setting among the user's configuration.
        telemetry = Path(scratch, "go", "telemetry", "mode")
        telemetry.parent.mkdir(parents=True)
        telemetry.write_text("off")
        environment = os.environ | OFFLINE | {"XDG_CONFIG_HOME": scratch}
        for name in names:
            command = shlex.split(COMMANDS[name])
            if not shutil.which(command[0]):
                print(f"{name}: {command[0]} is not installed", file=sys.stderr)
                continue
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
            output = done.stderr if command[0] in REPORT_ON_STDERR else done.stdout
            target = DATA / f"{project}-output" / name
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(output.replace(bytes(folder), CHECKOUT.encode()))


if __name__ == "__main__":
    for each in ("faulty", "clean"):
        record(each, [name for name in COMMANDS if name.startswith(tuple(sys.argv[1:]) or "")])
