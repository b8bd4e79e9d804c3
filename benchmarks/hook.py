"""What `check --staged` adds to its reviewer's own time, on a commit of ten files."""

import shutil
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import REVSYNTH, SARIF_TOOLS, cost_of
from benchmarks.workloads import PACKAGE, tiled

_ROUNDS = 9
_STORED = 100_000
_EMPTY_LOG = '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "none"}}, "results": []}]}'


def staged_commit(folder: Path) -> list[str]:
    """Ten of click's modules, each with old findings and a new one."""

    def git(*arguments: str) -> None:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    shutil.copytree(PACKAGE, folder / "click", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "revsynth.toml").write_text('fail-on = "never"\n[reviewers.ruff]\n')
    (folder / "ruff.toml").write_text('lint.select = ["B", "E", "F", "PL", "S"]\n')
    (folder / "small.sarif").write_text(_EMPTY_LOG)
    git("init")
    git("add", ".")
    git("commit", "--no-verify", "--no-gpg-sign", "--message", "Start")
    files = [f"click/{path.name}" for path in sorted(PACKAGE.glob("[a-z]*.py"))[:10]]
    for file in files:
        (folder / file).write_text((folder / file).read_text() + "print(undefined)\n")
    git("add", *files)
    return files


def store_findings(folder: Path, size: int) -> None:
    """What a `check --all` leaves in a large project."""
    merge = [REVSYNTH, "merge", *tiled(folder, size), "--format", "sarif", "-o", ".revsynth/findings.sarif"]
    subprocess.run(merge, cwd=folder, check=True)


def measure(folder: Path, files: list[str]) -> None:
    commands = {
        "check --staged": [REVSYNTH, "check", "--staged"],
        "ruff alone": ["ruff", "check", "--exit-zero", "--output-format=json", *files],
        "sarif copy": [SARIF_TOOLS, "copy", "small.sarif", "-o", "copy.sarif"],
    }
    samples: dict[str, list[float]] = {label: [] for label in commands}
    for _ in range(_ROUNDS):
        # Every round is a first attempt, so the base is linted too, and that counts as added time.
        shutil.rmtree(folder / ".revsynth/cache", ignore_errors=True)
        for label, command in commands.items():
            samples[label].append(cost_of(command, folder).seconds)
    seconds = {label: statistics.median(times) for label, times in samples.items()}
    added = seconds["check --staged"] - seconds["ruff alone"]
    print(", ".join(f"{label} {time:.2f} s" for label, time in seconds.items()))
    print(f"added: {added:.2f} s, {added / seconds['sarif copy']:.2f} of sarif copy's time")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = staged_commit(folder)
        measure(folder, files)
        print(f"With {_STORED:,} findings stored for other files:")
        store_findings(folder, _STORED)
        measure(folder, files)
