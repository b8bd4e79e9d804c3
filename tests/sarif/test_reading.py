"""The traps in reading other producers' SARIF."""

import json

import pytest

from revsynth.sarif.converted import write_runs
from tests.converters.reading import (
    RECORDED,
    finding_of,
    findings_of,
    fixed,
    recorded,
    run_of,
    runs_of,
    span_of,
)
from tests.support import sarif_log, sarif_result

GREET = "app/greet.py"
ERROR_NOTE = [{"level": "error", "message": {"text": "Out of memory"}}]


def rule(name, level, **more):
    return {"id": name, "defaultConfiguration": {"level": level}, **more}


def driver(*rules, **more):
    return {"name": "lint", "rules": list(rules), **more}


def test_sarif_1_is_refused_with_the_fix():
    assert "version=2.1" in run_of({"version": "1.0.0", "runs": [{"tool": {"name": "csc"}}]}).reason


def test_the_version_decides_and_not_the_schema():
    assert finding_of(sarif_log(sarif_result()) | {"$schema": "sarif-1.0.0"}).rule == "R1"


@pytest.mark.parametrize(
    "invocation",
    [
        {"executionSuccessful": False},
        {"executionSuccessful": True, "toolExecutionNotifications": ERROR_NOTE},
        {"executionSuccessful": True, "toolConfigurationNotifications": ERROR_NOTE},
    ],
)
def test_an_unsuccessful_invocation_keeps_its_results(invocation):
    invocations = [{"executionSuccessful": True}, invocation]
    assert run_of(sarif_log(invocations=invocations)).status == "failed"
    run = run_of(sarif_log(sarif_result(), invocations=invocations))
    assert (run.status, len(run.findings)) == ("partial", 1)


@pytest.mark.parametrize(
    ("reference", "name", "severity"),
    [
        ({"ruleIndex": 1}, "B", "low"),
        ({"ruleId": "A", "ruleIndex": -1}, "A", "high"),
        ({"ruleId": "A", "ruleIndex": 1}, "A", "high"),
        ({"ruleId": "A", "ruleIndex": 9}, "A", "high"),
        ({"ruleId": "A/part"}, "A/part", "high"),
        ({"rule": {"guid": "b"}}, "B", "low"),
        ({"rule": {"index": 0, "toolComponent": {"index": 0}}}, "X", "low"),
        ({"ruleIndex": 0, "rule": {"toolComponent": {"guid": "pack"}}}, "X", "low"),
        ({"ruleId": "unknown"}, "unknown", "medium"),
        ({"ruleIndex": -1}, None, "medium"),
    ],
)
def test_finding_the_rule(reference, name, severity):
    log = sarif_log(
        {"message": {"text": "Wrong"}} | reference,
        tool=driver(rule("A", "error"), rule("B", "note", guid="b")),
    )
    log["runs"][0]["tool"]["extensions"] = [{"guid": "pack", "rules": [rule("X", "note")]}]
    finding = finding_of(log)
    assert (finding.rule, finding.severity) == (name, severity)


def test_indexes_are_local_to_their_run():
    result = sarif_result(rule=None, ruleIndex=0, uri={"index": 0})
    logs = [
        sarif_log(result, tool=driver({"id": name}), artifacts=[{"location": {"uri": name}}]) for name in "ab"
    ]
    runs = runs_of({"version": "2.1.0", "runs": [log["runs"][0] for log in logs]})
    assert [(f.rule, f.file) for run in runs for f in run.findings] == [("a", "a"), ("b", "b")]


@pytest.mark.parametrize(
    ("fields", "invocations", "severity"),
    [
        ({"level": "warning"}, 1, "medium"),
        ({}, 1, "high"),
        ({"ruleId": "R1/part"}, 1, "high"),
        ({}, 2, "low"),
        ({"provenance": {"invocationIndex": 1}}, 2, "high"),
        ({"kind": "review"}, 1, "low"),
        ({"properties": {"security-severity": "9.0"}}, 0, "critical"),
        ({"properties": {"security-severity": 6.9}}, 0, "medium"),
        ({"properties": {"security-severity": "HIGH"}, "rank": 100}, 0, "low"),
    ],
)
def test_levels(fields, invocations, severity):
    override = {
        "ruleConfigurationOverrides": [{"descriptor": {"index": 0}, "configuration": {"level": "error"}}]
    }
    log = sarif_log(
        sarif_result(**fields), tool=driver(rule("R1", "note")), invocations=[override] * invocations
    )
    assert finding_of(log).severity == severity


@pytest.mark.parametrize(
    ("fields", "hidden"),
    [
        *(({"kind": kind}, "passed") for kind in ("pass", "notApplicable", "informational")),
        *(({"kind": kind}, None) for kind in ("fail", "review", "open")),
        ({"baselineState": "absent"}, "absent"),
        ({"baselineState": "unchanged"}, None),
        ({"suppressions": None}, None),
        ({"suppressions": []}, None),
        ({"suppressions": [{"kind": "inSource"}, {"status": "accepted"}]}, "suppressed"),
        ({"suppressions": [{"status": "accepted"}, {"status": "rejected"}]}, None),
        ({"suppressions": [{"status": "underReview"}]}, None),
    ],
)
def test_state(fields, hidden):
    assert finding_of(sarif_log(sarif_result(**fields))).hidden == hidden


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"id": "own", "arguments": ["x"]}, "Own x"),
        ({"id": "shared"}, "Shared {braces}"),
        ({"text": "{0} {1} {{0}} {7} {a.b} {", "arguments": ["{1}", "b"]}, "{1} b {0} {7} {a.b} {"),
        ({"text": "Unescaped {{ jinja }}"}, "Unescaped {{ jinja }}"),
        ({"text": r"Flows from [a\[0\]](3)"}, "Flows from a[0]"),
        ({"text": "Calls handlers[7](0)"}, "Calls handlers[7](0)"),
        ({"id": "lost"}, "The rule's summary"),
        (None, "The rule's summary"),
    ],
)
def test_messages(message, text):
    own = {
        "id": "R1",
        "messageStrings": {"own": {"text": "Own {0}"}},
        "shortDescription": {"text": "The rule's summary"},
    }
    tool = driver(own, globalMessageStrings={"own": {"text": "No"}, "shared": {"text": "Shared {{braces}}"}})
    result = sarif_result(message=message, relatedLocations=[{"id": 3}])
    assert finding_of(sarif_log(result, tool=tool)).description == text


@pytest.mark.parametrize(
    ("uri", "file"),
    [
        ("a%20b/%C3%A9%23+.py", "a b/é#+.py"),
        ("a b/é#+.py", "a b/é#+.py"),
        ("100%2525.py", "100%25.py"),
        ("raw%20name.py", "raw%20name.py"),
        ("file:///C:/work/src/app.py", "src/app.py"),
        ("file:///c%3A/work/SRC/App.py", "src/app.py"),
        ("file://server/share/src/app.py", "src/app.py"),
        ({"uri": "app.py", "uriBaseId": "SRC"}, "src/app.py"),
        ({"uri": "src/app.py", "uriBaseId": "%SRCROOT%"}, "src/app.py"),
        ({"uri": "src/app.py", "uriBaseId": "BARE"}, "src/app.py"),
        ({"uri": "gone.py", "uriBaseId": "SRC"}, "src/gone.py"),
        ({"uri": "app.py", "uriBaseId": "LOOP"}, "src/app.py"),
        ({"index": 0}, "src/app.py"),
        ({"index": -1}, None),
    ],
)
def test_uris(work, uri, file):
    for name in ("a b/é#+.py", "100%25.py", "raw%20name.py", "src/app.py", "app.py"):
        work.write(name, "")
    bases = {
        "SRC": {"uri": "src/", "uriBaseId": "ROOT"},
        "ROOT": {"uri": "file:///ci/"},
        "BARE": {},
        "LOOP": {"uri": "src/", "uriBaseId": "LOOP"},
    }
    artifacts = [{"location": {"uri": "app.py", "uriBaseId": "SRC"}}]
    log = sarif_log(sarif_result(uri=uri), originalUriBaseIds=bases, artifacts=artifacts)
    assert finding_of(log, root=work.root).file == file


@pytest.mark.parametrize("locations", [None, [], [{"logicalLocations": [{"name": "main"}]}]])
def test_a_result_without_a_place_is_kept(locations):
    assert finding_of(sarif_log(sarif_result(locations=locations))).file is None


@pytest.mark.parametrize(
    ("region", "kind", "span"),
    [
        ({"startLine": 2, "startColumn": 4, "endColumn": 5}, "unicodeCodePoints", (2, 4, None, 5)),
        ({"startLine": 2, "startColumn": 5, "endColumn": 6}, "utf16CodeUnits", (2, 4, None, 5)),
        ({"startLine": 2, "startColumn": 5, "endColumn": 99}, None, (2, 4, None, 5)),
        ({"startLine": 1, "endLine": 2, "endColumn": 5}, None, (1, None, 2, 4)),
        ({"startLine": 2, "startColumn": 0, "endLine": -1, "endColumn": -1}, None, (2, None, None, None)),
        ({"startLine": 0, "startColumn": 3}, None, (None,) * 4),
        ({"charOffset": 10, "charLength": 1}, "utf16CodeUnits", (2, 4, None, 5)),
        ({"charOffset": 9}, "unicodeCodePoints", (2, 4, None, 4)),
        ({"charOffset": -1, "byteOffset": 18, "byteLength": 3}, None, (2, 4, 3, 1)),
        ({"charOffset": -1}, None, (None,) * 4),
    ],
)
def test_regions(work, region, kind, span):
    work.write("app.py", "\ufeffa\x0c\u2028b\r\né😀 x\r\n")
    assert (
        span_of(finding_of(sarif_log(sarif_result(region=region), columnKind=kind), root=work.root)) == span
    )


def test_replacements_address_the_unmodified_file(work):
    work.write("app.py", "one two\r\nthree\r\nfour\r\n")
    replacements = [
        {"deletedRegion": {"startLine": 1, "endColumn": 4}, "insertedContent": {"text": "1\n"}},
        {"deletedRegion": {"startLine": 1, "startColumn": 5}, "insertedContent": {"text": "2"}},
        {"deletedRegion": {"startLine": 2, "endLine": 3, "endColumn": 1}},
    ]
    binary = [*replacements, {"deletedRegion": {"startLine": 3}, "insertedContent": {"binary": "AA=="}}]
    fixes = [
        {"artifactChanges": [{"artifactLocation": {"uri": "app.py"}, "replacements": r}]}
        for r in (replacements, binary)
    ]
    [fix] = finding_of(sarif_log(sarif_result(fixes=fixes)), root=work.root).fixes
    assert fixed(fix, work.root) == "1\r\n 2\r\nfour\r\n"


def test_related_places_flows_and_weaknesses():
    [source], [sink] = (sarif_result(uri=GREET, line=line)["locations"] for line in (9, 0))
    result = sarif_result(
        relatedLocations=[source | {"message": {"text": "From here"}}],
        codeFlows=[{"threadFlows": [{"locations": [{"index": 0}, {"location": sink}]}]}],
        taxa=[{"id": "78", "toolComponent": {"name": "CWE"}}],
    )
    tool = driver(
        {"id": "R1", "helpUri": "javascript:run()", "properties": {"tags": ["external/cwe/cwe-088"]}}
    )
    f = finding_of(sarif_log(result, tool=tool, threadFlowLocations=[{"location": source}]))
    assert [(each.line, each.message) for each in f.related] == [(9, "From here")]
    assert [[step.line for step in flow] for flow in f.flows] == [[9, None]]
    assert (f.cwes, f.help_url) == ((78, 88), None)


def test_a_repeated_fingerprint_loses_nothing():
    results = [sarif_result(line=line, fingerprints={"v1": "requires login"}) for line in (1, 2)]
    assert [(f.line, f.id) for f in findings_of(sarif_log(*results))] == [(1, None), (2, None)]


@pytest.mark.parametrize("name", RECORDED)
def test_converted_output_reads_back_unchanged(name):
    runs = runs_of(recorded(name))
    assert runs_of(write_runs(runs)) == runs


def test_damage_to_our_own_sarif():
    def damaged(change):
        log = json.loads(write_runs(runs_of(recorded("ruff.json"))))
        change(log["runs"][0])
        return run_of(log)

    assert "upgrade" in damaged(lambda run: run["properties"]["revsynth"].update(version=2)).reason
    assert damaged(lambda run: run.pop("results")).status == "failed"
    for members in ([], [{"line": "?"}]):
        run = damaged(
            lambda run, members=members: run["results"][0]["properties"]["revsynth"].update(members=members)
        )
        assert [f.rule for f in run.findings] == ["F401", "F821", "F541"]
