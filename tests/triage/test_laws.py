"""The six laws, on generated reviews."""

import json
import tempfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import revsynth
from revsynth.sarif.converted import write_runs
from revsynth.service.inputs import find_inputs, read_runs
from revsynth.source.tree import SourceTree
from tests.support import Workspace, claim, sarif_log, sarif_result, valid_sarif

# Each row is one problem, in several reviewers' words.
PROBLEMS = [
    ["SQL injection: the name is concatenated into the query", "User input reaches the SQL query unescaped"],
    ["The log file handle is never closed", "File handle of the log is not closed"],
    ["Division by zero when the basket is empty", "An empty basket divides by zero"],
    ["The retry loop never sleeps between attempts"],
]
TEXTS = st.sampled_from([text for row in PROBLEMS for text in row])
FILES = st.sampled_from(["app.py", "lib/ü b.py", "missing.py", "/elsewhere/gone.py"])
LINES = st.integers(1, 12)

claims = st.builds(
    claim,
    TEXTS | st.none(),
    line=LINES | st.none(),
    file=FILES | st.none(),
    severity=st.sampled_from(["critical", "important", "low", None]),
    confidence=st.sampled_from([0.5, 0.9, 85, "high", None]),
    id=st.sampled_from([None, "1", "sec-001"]),
    reviewer=st.sampled_from([None, None, "guest"]),
    endLine=LINES | st.none(),
)
results = st.builds(
    sarif_result,
    TEXTS,
    uri=FILES,
    region=st.fixed_dictionaries(
        {"startLine": LINES}, optional={"startColumn": st.integers(1, 2), "endColumn": st.integers(3, 4)}
    ),
    rule=st.sampled_from(["S608", "B608", "F401", "X1"]),
    level=st.sampled_from(["error", "note"]),
    suppressions=st.sampled_from([[], [], [{"kind": "inSource"}]]),
)
ai_outputs = st.fixed_dictionaries(
    {"engine": st.sampled_from(["claude", "codex", None]), "findings": st.lists(claims, max_size=6)}
)
linter_outputs = st.builds(
    lambda found, tool: sarif_log(*found, tool=tool),
    st.lists(results, max_size=6),
    st.sampled_from(["ruff", "bandit", "other"]),
)
outputs = st.lists(ai_outputs | linter_outputs, min_size=1, max_size=4)


class Trial(Workspace):
    def __init__(self, generated):
        self._folder = tempfile.TemporaryDirectory()
        super().__init__(self._folder.name)
        for name in ("app.py", "lib/ü b.py"):
            self.write(name, "".join(f"value = step({line % 5})\n" for line in range(15)))
        self.inputs = [self.write(f"in{i}.json", output) for i, output in enumerate(generated)]

    def merge(self, names, **options):
        return revsynth.merge(*(self.root / name for name in names), root=self.root, **options)

    def text(self, names, format_name, **options):
        return revsynth.render(self.merge(names, **options), format_name, root=self.root)


def raw_findings(generated):
    for output in generated:
        for item in output.get("findings", []):
            yield item["description"] or ""
        for result in output.get("runs", [{}])[0].get("results", []):
            yield result["message"]["text"]


@given(outputs, st.sampled_from(["low", "high"]))
def test_nothing_is_lost(generated, least):
    trial = Trial(generated)
    review = trial.merge(trial.inputs, min_severity=least)
    assert Counter(finding.description for finding in review.findings()) == Counter(raw_findings(generated))
    assert all(issue.hidden for issue in review.hidden)
    assert not any(issue.hidden for issue in review.issues)
    fingerprints = [issue.fingerprint for issue in (*review.issues, *review.hidden)]
    assert len(set(fingerprints)) == len(fingerprints)


@given(outputs)
def test_nothing_is_invented(generated):
    trial = Trial(generated)
    for entry in json.loads(trial.text(trial.inputs, "json"))["findings"]:
        members = entry["members"]
        assert (
            entry["description"]
            in {member["description"] for member in members}
            <= set(raw_findings(generated))
        )
        assert (entry["file"], entry["line"]) in {(member["file"], member["line"]) for member in members}
        assert entry["severity"] in {member["severity"] for member in members}
        assert set(entry["flaggedBy"]) == {member["reviewer"] for member in members}


@given(outputs, st.randoms(use_true_random=False), st.sampled_from(["json", "sarif", "text"]))
def test_order_does_not_matter(generated, random, format_name):
    trial = Trial(generated)
    expected = trial.text(trial.inputs, format_name)
    for name, output in zip(trial.inputs, generated, strict=True):
        random.shuffle(output["findings"] if "findings" in output else output["runs"][0]["results"])
        trial.write(name, output)
    random.shuffle(trial.inputs)
    assert trial.text(trial.inputs, format_name) == expected


def test_the_hash_seed_does_not_matter(work):
    texts = [text for row in PROBLEMS for text in row]
    inputs = [
        work.write(f"{engine}.json", [claim(text, line=10 + i % 3) for i, text in enumerate(texts[start:])])
        for start, engine in enumerate(["claude", "codex", "gemini"])
    ]
    reports = {
        work.run("merge", *inputs, "--format", "sarif", env={"PYTHONHASHSEED": seed}).stdout for seed in "123"
    }
    assert len(reports) == 1


@given(outputs)
def test_merging_converted_files_equals_merging_the_originals(generated):
    trial = Trial(generated)
    converted = [
        trial.write(
            f"converted{i}.sarif",
            write_runs(read_runs(find_inputs([trial.root / name]), SourceTree(trial.root))),
        )
        for i, name in enumerate(trial.inputs)
    ]
    valid_sarif(trial.read(converted[0]))
    assert trial.text(converted, "json") == trial.text(trial.inputs, "json")


@given(outputs, st.integers(1, 3))
def test_merging_merged_files_equals_merging_all_at_once(generated, cut):
    trial = Trial(generated)
    groups = [group for group in (trial.inputs[:cut], trial.inputs[cut:]) if group]
    shards = [
        trial.write(f"s{i}.sarif", trial.text(group, "sarif", min_severity="high"))
        for i, group in enumerate(groups)
    ]
    valid_sarif(trial.read(shards[0]))
    assert trial.text(shards, "sarif") == trial.text(trial.inputs, "sarif")


@given(ai_outputs | linter_outputs, st.floats(0, 1, exclude_max=True), st.sampled_from([None, 2]))
def test_failure_never_looks_clean(output, share, indent):
    whole = json.dumps(output, indent=indent)
    trial = Trial([whole[: int(len(whole) * share)], [claim("The cache is never invalidated")]])
    review = trial.merge(trial.inputs)
    assert sorted(run.status for run in review.runs) == ["failed", "ok"]
    kept = Counter(finding.description for finding in review.findings())
    assert kept.pop("The cache is never invalidated") == 1
    assert kept <= Counter(raw_findings([output]))
    with pytest.raises(revsynth.RevsynthError, match="in0"):
        Trial(["{"]).merge(["in0.json"])


@given(st.permutations(PROBLEMS), st.data())
def test_in_doubt_both_are_kept(problems, data):
    one, other = (data.draw(st.sampled_from(row)) for row in problems[:2])
    line, far = data.draw(LINES), data.draw(st.integers(4, 40))
    trial = Trial(
        [
            {"engine": "claude", "findings": [claim(one, line)]},
            {"engine": "codex", "findings": [claim(other, line), claim(one, line + far)]},
        ]
    )
    assert len(trial.merge(trial.inputs).issues) == 3
