"""How well linters' duplicates are removed: python -m benchmarks.linters FOLDER.

The folder holds the linters' output for one project, and `labels.json` with
- `kinds`: for each tool, its rules' labels; rules with one label mean the same;
- `debatable`: pairs of labels that are neither right nor wrong to merge;
- `redundant`: how many findings repeat another linter's on the same line.
"""

import argparse
import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import revsynth
from revsynth.model import Finding, Issue, Review

_TOP = 20
# Where one line often has several faults of a kind, and only the name tells them apart.
_NAMING = re.compile(r"unused.*(argument|parameter)|built-?in", re.IGNORECASE)
_QUOTED = re.compile(r"""[`'"](\w+)[`'"]""")


class Labels:
    def __init__(self, path: Path) -> None:
        labels = json.loads(path.read_text(encoding="utf-8"))
        self.redundant: int = labels["redundant"]
        self._kinds = labels["kinds"]
        self._debatable = {frozenset(pair) for pair in labels["debatable"]}

    def of(self, finding: Finding) -> str | None:
        return self._kinds.get(finding.tool, {}).get(finding.rule)

    def is_wrong(self, issue: Issue) -> bool:
        return any(self._differ(*pair) for pair in combinations(filter(self.of, issue.members), 2))

    def repeats_in(self, issue: Issue) -> int:
        claims = {(member.line, self.of(member), member.tool) for member in issue.members if self.of(member)}
        return len(claims) - len({claim[:2] for claim in claims})

    def _differ(self, one: Finding, other: Finding) -> bool:
        if self.of(one) != self.of(other):
            return {self.of(one), self.of(other)} not in self._debatable
        if one.tool == other.tool:
            return (one.line, one.description) != (other.line, other.description)
        quoted = (
            _QUOTED.search(each.description) for each in (one, other) if _NAMING.search(each.description)
        )
        return len({match[1] for match in quoted if match}) > 1


def figures(folder: Path) -> dict[str, str]:
    labels, review = Labels(folder / "labels.json"), _merged(folder)
    merged = [issue for issue in review.issues if len(issue.members) > 1]
    right = [issue for issue in merged if not labels.is_wrong(issue)]
    natures = Counter(issue.nature for issue in review.issues[:_TOP])
    return {
        "findings": str(sum(len(issue.members) for issue in review.issues)),
        "entries": str(len(review.issues)),
        "labelled duplicates removed": _share(sum(map(labels.repeats_in, right)), labels.redundant),
        "wrong merges": _share(len(merged) - len(right), len(merged)),
        "merges across lines": str(sum(len({member.line for member in each.members}) > 1 for each in merged)),
        "disputes": str(sum(issue.classification == "CHALLENGE" for issue in review.issues)),
        f"first {_TOP} entries": ", ".join(f"{count} {nature}" for nature, count in natures.most_common()),
    }


def _merged(folder: Path) -> Review:
    outputs = sorted(path for path in folder.iterdir() if path.name != "labels.json")
    with TemporaryDirectory() as root:
        # An absolute path from another machine is only rebased on a file that exists.
        for name in {finding.file for finding in revsynth.merge(*outputs, root=root).findings()}:
            if name and (path := Path(root, name).resolve()).is_relative_to(Path(root).resolve()):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
        return revsynth.merge(*outputs, root=root)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    for label, figure in figures(parser.parse_args().folder.resolve()).items():
        print(f"{label}: {figure}")
