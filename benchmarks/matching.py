"""How well the matcher tells duplicates from neighbours: python -m benchmarks.matching DATA_FOLDER

The folder holds martian.jsonl and aacr.jsonl. Each line is a pull request: its `findings`, and the pairs of
their ids that are labelled `same` or `different`. Each reviewer counts as an engine of its own.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from revsynth.config import Config
from revsynth.model import Finding, Run
from revsynth.service.pipeline import triage

TOP = 3


def tally(pull: dict) -> Counter:
    findings = tuple(
        Finding(
            each["reviewer"],
            each["reviewer"],
            each["description"],
            id=each["id"],
            file=each.get("file"),
            line=each.get("line"),
            end_line=each.get("endLine"),
        )
        for each in pull["findings"]
    )
    issues = triage([Run("corpus", "corpus", findings=findings)], Config()).issues
    issue_of = {member.id: issue.fingerprint for issue in issues for member in issue.members}
    counts = Counter()
    for label in ("same", "different"):
        counts[label] = len(pull[label])
        counts[f"{label} merged"] = sum(issue_of[one] == issue_of[other] for one, other in pull[label])
    counts["top"] = len(issues[:TOP])
    counts["top real"] = sum(any(m.id in pull.get("real", ()) for m in i.members) for i in issues[:TOP])
    return counts


def by_repository(path: Path) -> dict[str, Counter]:
    """With the sum under "all"."""
    tallies = defaultdict(Counter)
    for line in path.read_text(encoding="utf-8").splitlines():
        pull = json.loads(line)
        counts = tally(pull)
        for name in ("all", pull["pr"].rpartition("-")[0]):
            tallies[name].update(counts)
    return tallies


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name, counts in by_repository(folder / "martian.jsonl").items():
        right, wrong = counts["same merged"], counts["different merged"]
        print(
            f"martian {name:<18} precision {share(right, right + wrong)}"
            f"  recall {share(right, counts['same'])}"
            f"  real issues in the top {TOP} {share(counts['top real'], counts['top'])}"
        )
    for name, counts in by_repository(folder / "aacr.jsonl").items():
        print(
            f"aacr    {name:<18} neighbours merged {share(counts['different merged'], counts['different'])}"
            f"  duplicates merged {share(counts['same merged'], counts['same'])}"
        )


if __name__ == "__main__":
    main()
