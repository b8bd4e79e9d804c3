"""`revsynth merge` beside tools that only concatenate."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import BIN, REVSYNTH, SARIF_TOOLS, median_costs
from benchmarks.workloads import tiled

_LOAD_AND_DUMP = (
    "import json, sys; open('plain.out', 'w').write(json.dumps([json.load(open(n)) for n in sys.argv[1:]]))"
)


def commands(inputs: list[str]) -> dict[str, list[str]]:
    found = {
        "revsynth": [REVSYNTH, "merge", *inputs, "--format", "sarif", "-o", "ours.out"],
        "sarif copy": [SARIF_TOOLS, "copy", *inputs, "-o", "theirs.sarif"],
        "JSON load and dump": [sys.executable, "-c", _LOAD_AND_DUMP, *inputs],
    }
    if multitool := shutil.which("sarif-multitool") or shutil.which(
        str(BIN.parents[1] / ".tools/bin/sarif-multitool")
    ):
        found["Sarif.Multitool"] = [
            multitool,
            "merge",
            *inputs,
            "--output-file",
            "multi.sarif",
            "--log",
            "ForceOverwrite",
        ]
    return found


def main() -> None:
    for size, rounds in ((100, 5), (10_000, 3), (100_000, 3)):
        with TemporaryDirectory() as folder:
            costs = median_costs(commands(tiled(Path(folder), size)), Path(folder), rounds)
        print(
            f"{size:,} findings: {costs['revsynth'].seconds / costs['sarif copy'].seconds:.2f} of sarif copy's time"
        )
        for name, cost in costs.items():
            print(f"  {name:<20}{cost}")
