"""Whether specialists run side by side: python -m benchmarks.specialists [SECONDS]

Times the whole of `revsynth pr --dry-run`, with one specialist and with three, against a local stand-in for
GitHub and an engine that takes SECONDS to answer. Each figure is the median of alternating runs.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.github.server import StandIn
from tests.pull_request.hub import Hub
from tests.pull_request.shop import app

ROUNDS = 3
TEAMS = {"one specialist": "code-quality", "three specialists": "code-quality,security,performance"}


def timings(delay: float) -> dict[str, float]:
    engine = [sys.executable, "-c", f"import time; time.sleep({delay}); print('[]')"]
    config = f"[engines.slow]\ncommand = {json.dumps(engine)}"
    seconds: dict[str, list[float]] = {name: [] for name in TEAMS}
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        hub = Hub(github, Path(folder), {"revsynth.toml": config, "app.py": app()})
        # A fork's, so that no installed linter takes part.
        hub.open({"app.py": app({20: "changed = True"})}, fork=True)
        clone = hub.clone(Path(folder, "clone"))
        for _ in range(ROUNDS):
            for name, agents in TEAMS.items():
                uncached = github.env | {"XDG_CACHE_HOME": tempfile.mkdtemp(dir=folder)}
                started = time.perf_counter()
                clone.run("pr", "1", "--dry-run", "--agents", agents, env=uncached)
                seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(each) for name, each in seconds.items()}


def main(delay: float = 3) -> None:
    figures = timings(delay)
    for name, seconds in figures.items():
        print(f"{name}, {delay:g} s each: {seconds:.2f} s")
    one, three = figures.values()
    print(f"three take {three / one:.2f} times as long as one")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:2]))
