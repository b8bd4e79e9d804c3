"""Time whole commands."""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
REVSYNTH = str(BIN / "revsynth")
SARIF_TOOLS = str(BIN / "sarif")

# A child's peak memory starts at its parent's, so a small process stands in between.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, code)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost_of(command: list[str], folder: Path) -> Cost:
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    stopwatch = [sys.executable, "-c", _STOPWATCH, *command]
    done = subprocess.run(stopwatch, cwd=folder, env=env, capture_output=True, text=True, check=True)
    seconds, peak, code = done.stdout.split()
    if code != "0":
        sys.exit(f"{' '.join(command)} exited {code}: {done.stderr}")
    return Cost(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10))


def median_costs(commands: dict[str, list[str]], folder: Path, rounds: int) -> dict[str, Cost]:
    """The commands take turns, so that a busy spell hits them all."""
    samples = [{name: cost_of(command, folder) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(*map(statistics.median, zip(*(sample[name] for sample in samples), strict=True)))
        for name in commands
    }
