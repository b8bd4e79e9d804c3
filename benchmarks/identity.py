"""What ten times the equal lines in one file cost the hook and the baseline."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import REVSYNTH, cost_of, median_costs

SHAPES = {"in one function": "    print(missing)\n", "each in its own": "def f{}():\n    print(missing)\n"}


def _seconds(line: str, count: int) -> dict[str, float]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        lines = ["def first():\n    pass\n", *map(line.format, range(count))]
        (folder / "revsynth.toml").write_text(
            'fail-on = "never"\n[reviewers.ruff]\nargs = ["--select=F821"]\n'
        )
        (folder / "a.py").write_text("".join(lines))
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for command in ([*git, "init"], [*git, "add", "."], [*git, "commit", "-m", "Start"]):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        cost_of([REVSYNTH, "baseline", "--baseline", "accepted.json"], folder)
        # The file is respaced, so that no line is unchanged, and one line goes.
        (folder / "a.py").write_text("".join(lines[:1] + lines[2:]).replace("(missing)", "( missing )"))
        commands = {
            "hook": [REVSYNTH, "check", "--no-cache"],
            "baseline": [REVSYNTH, "check", "--no-cache", "--all", "--baseline", "accepted.json"],
        }
        return {name: cost.seconds for name, cost in median_costs(commands, folder, 3).items()}


def main() -> None:
    for shape, line in SHAPES.items():
        few, many = _seconds(line, 1_000), _seconds(line, 10_000)
        for name, seconds in few.items():
            growth = many[name] / seconds
            print(
                f"{shape}, {name}: 1,000 take {seconds:.2f} s; 10,000 take {many[name]:.2f} s; {growth:.1f} times"
            )
