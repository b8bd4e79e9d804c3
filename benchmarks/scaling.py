"""What ten times the findings cost."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import REVSYNTH, median_costs
from benchmarks.workloads import crowded, tiled

SHAPES = {
    "spread over files": (100_000, tiled),
    "in one file": (10_000, partial(crowded, place=lambda n: ("one.py", n + 1))),
    "on one line": (10_000, partial(crowded, place=lambda n: ("one.py", 1))),
    "with no location": (10_000, partial(crowded, place=lambda n: (None, None))),
}


def main() -> None:
    for shape, (small, make) in SHAPES.items():
        costs = []
        for size, rounds in ((small, 3), (small * 10, 1)):
            with TemporaryDirectory() as folder:
                command = [
                    REVSYNTH,
                    "merge",
                    *make(Path(folder), size),
                    "--format",
                    "sarif",
                    "-o",
                    "ours.out",
                ]
                costs.append(median_costs({shape: command}, Path(folder), rounds)[shape])
        growth = costs[1].seconds / costs[0].seconds
        print(
            f"{shape}: {small:,} take {costs[0]}; {small * 10:,} take {costs[1]}; {growth:.1f} times the time"
        )
