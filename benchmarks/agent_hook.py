"""What an agent's hook adds to its linter's time after one edit, beside the commit hook on the same edit."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.hook import staged_commit
from benchmarks.timing import BIN, REVSYNTH

_ROUNDS = 15


def _seconds(command: list[str], folder: Path, stdin: str) -> tuple[float, float]:
    """The time on the clock, and the processor's, which a busy machine disturbs less."""
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    used, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=env, input=stdin, capture_output=True, text=True, check=True
    )
    elapsed = time.perf_counter() - start
    if "undefined" not in done.stdout:
        raise SystemExit(f"{' '.join(command)} missed the edit's issue: {done.stdout}{done.stderr}")
    return elapsed, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        file, *others = staged_commit(folder)
        subprocess.run(["git", "checkout", "--quiet", "HEAD", "--", *others], cwd=folder, check=True)
        commands = {
            "ruff alone": ["ruff", "check", "--exit-zero", "--output-format=json", file],
            "agent-hook": [REVSYNTH, "agent-hook", "claude"],
            "check --staged": [REVSYNTH, "check", "--staged"],
        }
        event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": file}}
        samples: dict[str, list[tuple[float, float]]] = {label: [] for label in commands}
        for _ in range(_ROUNDS):
            for label, command in commands.items():
                # Every run is a first attempt, with nothing cached and nothing told.
                shutil.rmtree(folder / ".revsynth", ignore_errors=True)
                samples[label].append(_seconds(command, folder, json.dumps(event)))
    medians = {
        label: list(map(statistics.median, zip(*times, strict=True))) for label, times in samples.items()
    }
    linter, linter_cpu = medians.pop("ruff alone")
    print(f"ruff alone: {linter:.2f} s")
    for label, (seconds, cpu) in medians.items():
        print(f"{label} adds {seconds - linter:.2f} s, and {cpu - linter_cpu:.2f} s of processor time")
