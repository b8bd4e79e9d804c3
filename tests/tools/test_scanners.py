"""The scanners that are only read. The files are recordings, and the reports here follow documentation."""

import json

import pytest

from tests.converters.reading import finding_of, findings_of, json_lines, run_of
from tests.support import DATA, sarif_log, sarif_result

CVE, OTHER_CVE, GHSA = "CVE-2031-1001", "CVE-2031-2002", "GHSA-abcd-2345-wxyz"
LINK = f"https://github.com/advisories/{GHSA}"
NPM_6 = {"id": 7, "module_name": "fold", "title": "Bad", "severity": "high", "cves": [CVE], "url": LINK}
TRIVY = {"VulnerabilityID": CVE, "PkgName": "fold", "Severity": "HIGH", "VendorIDs": [GHSA, "DSA-1-1"]}
GRYPE = {
    "vulnerability": {"id": GHSA, "severity": "High"},
    "relatedVulnerabilities": [{"id": CVE, "description": "Bad"}],
    "artifact": {"name": "fold", "version": "1.0", "locations": [{"path": "/web/package-lock.json"}]},
}
PIP = [{"name": "fold", "version": "1.0", "vulns": [{"id": GHSA.upper(), "aliases": [CVE.lower()]}]}]


def sarif(rule, text, **descriptor):
    tool = {"name": "scanner", "rules": [{"id": rule, **descriptor}]}
    return sarif_log(sarif_result(text, rule=rule), tool=tool)


ADVISORIES = {
    "trivy": {
        "SchemaVersion": 2,
        "Results": [{"Target": "web/package-lock.json", "Vulnerabilities": [TRIVY]}],
    },
    "trivy before 0.20": [{"Target": "web/package-lock.json", "Vulnerabilities": [TRIVY]}],
    "trivy k8s": {
        "ClusterName": "shop",
        "Resources": [{"Kind": "Pod", "Name": "a", "Results": [{"Target": "a", "Vulnerabilities": [TRIVY]}]}],
    },
    "grype": {"matches": [GRYPE]},
    "osv-scanner": {
        "results": [
            {
                "source": {"path": "/ci/web/package-lock.json"},
                "packages": [
                    {
                        "package": {"name": "fold", "version": "1.0"},
                        "vulnerabilities": [{"id": GHSA, "summary": "Bad"}],
                        "groups": [{"ids": [GHSA], "aliases": [CVE], "max_severity": "7.5"}],
                    }
                ],
            }
        ]
    },
    "pip-audit": {"dependencies": PIP, "fixes": []},
    "pip-audit 1": PIP,
    "npm 6": {"actions": [], "advisories": {"7": NPM_6}},
    "yarn": json_lines(
        {"type": "auditAdvisory", "data": {"advisory": NPM_6}}, {"type": "auditSummary", "data": {}}
    ),
    "gitlab": {
        "version": "15.0.7",
        "vulnerabilities": [
            {
                "name": "Bad",
                "identifiers": [{"type": "gemnasium", "value": "1f"}, {"value": CVE}, {"value": GHSA}],
                "location": {"file": "web/package-lock.json", "dependency": {"package": {"name": "fold"}}},
            }
        ],
    },
    "cyclonedx": {
        "bomFormat": "CycloneDX",
        "components": [{"bom-ref": "1", "name": "fold", "purl": "pkg:npm/fold@1.0"}],
        "vulnerabilities": [{"id": GHSA, "references": [{"id": CVE}], "affects": [{"ref": "1"}]}],
    },
    "osv sarif": sarif(CVE, f"Package 'fold@1.0' is vulnerable to '{CVE}' (also known as '{GHSA}')."),
    "sarif with former ids": sarif(CVE, "Found in pkg:npm/fold@1.0", deprecatedIds=[GHSA]),
}
CLEAN = {
    "trivy": {"SchemaVersion": 2, "ArtifactName": "."},
    "grype": {"matches": [], "descriptor": {"name": "grype"}},
    "osv-scanner": {"results": [], "experimental_config": {}},
    "pip-audit": {"dependencies": [], "fixes": []},
    "npm-audit": {"auditReportVersion": 2, "vulnerabilities": {}},
    "gosec": {"Golang errors": {}, "Issues": None, "Stats": {"files": 2, "nosec": 0}},
    "phpstan": {"totals": {"errors": 0, "file_errors": 0}, "files": [], "errors": []},
    "pmd": '<?xml version="1.0"?>\n<pmd xmlns="http://pmd.sourceforge.net/report/2.0.0"/>',
    "spotbugs": "<BugCollection><Errors/></BugCollection>",
    "semgrep": {"version": "15.0.7", "vulnerabilities": [], "scan": {"scanner": {"id": "semgrep"}}},
}


def recorded(name):
    return (DATA / "scanners" / name).read_bytes()


def rows(findings):
    return [(each.file, each.line, each.severity, each.rule) for each in findings]


@pytest.mark.parametrize("name", ADVISORIES)
def test_every_format_gives_the_package_and_all_aliases(name):
    finding = finding_of(ADVISORIES[name], stem="scan")
    assert (finding.package, finding.advisories, finding.category) == ("fold", (CVE, GHSA), "security")


@pytest.mark.parametrize("name", ["trivy", "grype", "osv-scanner", "npm 6"])
def test_they_agree_on_the_lock_file_and_the_severity(name, work):
    work.write("web/package-lock.json", "{}")
    finding = finding_of(ADVISORIES[name], root=work.root)
    assert (finding.file, finding.severity) == ("web/package-lock.json", "high")


@pytest.mark.parametrize(
    ("rule", "text", "package"),
    [
        (CVE, f"Package: @a/fold\nInstalled Version: 1.0\nVulnerability {CVE}", "@a/fold"),
        (
            f"{CVE}-fold-2",
            "A high vulnerability in npm package: fold-2, version 1.0 was found at: /a",
            "fold-2",
        ),
        (CVE, "pkg:maven/org.a/fold@1.0", "org.a:fold"),
        (CVE, "Bad", None),
    ],
)
def test_the_package_in_a_sarif_message(rule, text, package):
    finding = finding_of(sarif(rule, text))
    assert (finding.package, finding.advisories) == (package, (CVE,))


def test_the_advisories_of_one_bulletin_are_not_aliases():
    bulletin = {
        "vulnerability": {"id": "ELSA-2031-1"},
        "relatedVulnerabilities": [{"id": CVE}, {"id": OTHER_CVE}],
    }
    assert finding_of({"matches": [GRYPE | bulletin]}).advisories == ("ELSA-2031-1",)


def test_npm_audit_reports_an_advisory_once_and_guesses_no_lock_file(work):
    for folder in ("web", "docs"):
        work.write(f"{folder}/package-lock.json", "{}")
    via = {"source": 7, "name": "fold", "title": "Bad", "url": LINK, "severity": "moderate", "range": "<2"}
    report = {"auditReportVersion": 2, "vulnerabilities": {"fold": {"via": [via]}, "user": {"via": ["fold"]}}}
    assert rows(findings_of(report, root=work.root)) == [(None, None, "medium", GHSA)]


@pytest.mark.parametrize("tool", CLEAN)
def test_a_clean_report(tool):
    run = run_of(CLEAN[tool], stem="scan")
    assert (run.reviewer, run.status, run.findings) == (tool, "ok", ())


@pytest.mark.parametrize(
    ("report", "status", "cause"),
    [
        ([{"name": "own", "skip_reason": "Not on PyPI"}], "partial", "could not audit own"),
        (
            CLEAN["gosec"] | {"Golang errors": {"a.go": [{"error": "undefined: x"}]}},
            "partial",
            "undefined: x",
        ),
        (CLEAN["gosec"] | {"Stats": {"files": 0, "nosec": 0}}, "failed", "no files"),
        ('<pmd><error filename="A.java" msg="Parse"/></pmd>', "partial", "could not check A.java"),
        ('<pmd><file name="A.java">', "failed", "cut short"),
        (CLEAN["phpstan"] | {"errors": ["Internal error: out of memory"]}, "failed", "out of memory"),
        (CLEAN["semgrep"] | {"scan": {"status": "failure"}}, "failed", "failed"),
        ({"bomFormat": "CycloneDX", "components": []}, "failed", "no list of vulnerabilities"),
        ({"message": "405 Method Not Allowed", "error": {"summary": ""}}, "failed", "405"),
    ],
)
def test_trouble_is_told(report, status, cause):
    run = run_of(report)
    assert run.status == status
    assert cause in run.reason


@pytest.mark.parametrize("suffix", ["xml", "json", "csv", "txt", "sarif"])
def test_pmd_says_the_same_in_every_format(suffix, work):
    file = "src/main/java/org/meter/Old.java"
    work.write(file, "")
    assert rows(findings_of(recorded(f"pmd.{suffix}"), root=work.root)) == [
        (file, 5, "medium", "UnusedLocalVariable"),
        (file, 6, "medium", "UseEqualsToCompareStrings"),
    ]


@pytest.mark.parametrize("suffix", ["json", "sarif"])
def test_osv_scanner_says_the_same_in_both_formats(suffix, work):
    for file in ("web/package-lock.json", "requirements.txt"):
        work.write(file, "")
    findings = findings_of(recorded(f"osv-scanner.{suffix}"), root=work.root)
    assert {(each.file, each.package, each.advisories[0], each.severity) for each in findings} == {
        ("web/package-lock.json", "fold", OTHER_CVE, "critical"),
        ("web/package-lock.json", "fold", CVE, "high"),
        ("web/package-lock.json", "@a/pleat", "GHSA-jmpq-2345-wxyz", "medium"),
        ("requirements.txt", "fold-py", "CVE-2031-3003", "high"),
    }


def test_advisories_that_are_rated_by_a_vector_alone_make_the_run_partial():
    run = run_of(recorded("osv-scanner.cdx.json"))
    assert (run.status, len(run.findings)) == ("partial", 5)
    assert "rates 3 of its advisories by a CVSS vector alone" in run.reason


def test_trivys_misconfigurations_and_secrets():
    findings = findings_of(recorded("trivy.json"))
    assert rows(findings)[2:] == [
        ("Dockerfile", 2, "high", "DS-0025"),
        ("Dockerfile", None, "low", "DS-0026"),
        ("conf.py", 1, "critical", "github-pat"),
    ]
    assert (findings[-1].category, findings[-1].cwes) == ("secret", (798,))


def test_a_scanners_own_suppressions_are_hidden():
    passed = {"Target": "Dockerfile", "Misconfigurations": [{"ID": "DS1", "Title": "Bad", "Status": "PASS"}]}
    assert finding_of([passed]).hidden == "passed"
    assert finding_of({"matches": [], "ignoredMatches": [GRYPE]}).hidden == "suppressed"


def test_gosec():
    issue = {
        "severity": "HIGH",
        "rule_id": "G401",
        "details": "Weak",
        "file": "a.go",
        "line": "3-5",
        "cwe": {"ID": "326"},
    }
    finding = finding_of({"Issues": [issue]})
    assert (*rows([finding]), finding.end_line, finding.cwes) == (("a.go", 3, "high", "G401"), 5, (326,))


@pytest.mark.parametrize(
    ("bug", "line", "severity"),
    [
        (
            '<BugInstance type="NP_X" priority="1">{owner}<SourceLine start="9" {source}/></BugInstance>',
            9,
            "high",
        ),
        ('<BugInstance type="NP_X" priority="1" rank="18">{owner}</BugInstance>', 2, "low"),
        (
            '<BugInstance type="NP_X">{owner}<SourceLine start="4" role="SOURCE_LINE_KNOWN_NULL" {source}/>'
            '<SourceLine start="9" primary="true" {source}/></BugInstance>',
            9,
            "medium",
        ),
        (
            '<file classname="org.meter.Dial$1"><BugInstance type="NP_X" priority="Low" lineNumber="9"/></file>',
            9,
            "low",
        ),
    ],
)
def test_spotbugs(bug, line, severity, work):
    work.write("src/main/java/org/meter/Dial.java", "")
    source = 'sourcepath="org/meter/Dial.java"'
    owner = f'<Class classname="org.meter.Dial"><SourceLine start="2" {source}/></Class>'
    report = f"<BugCollection>{bug.format(owner=owner, source=source)}</BugCollection>"
    assert rows(findings_of(report, root=work.root)) == [
        ("src/main/java/org/meter/Dial.java", line, severity, "NP_X")
    ]


def test_phpstan_as_json_and_as_a_table():
    file, text = r"src/Counts.php (in context of class Meter\Gauge)", "Undefined variable: $totl"
    message = {"message": text, "line": 6, "identifier": "variable.undefined"}
    report = {"totals": {"file_errors": 1}, "files": {file: {"messages": [message]}}}
    rule = " ------ ------------\n"
    table = (
        f"{rule}  Line   {file}\n{rule}  6      Undefined variable:\n         $totl\n"
        f"         \U0001faaa  variable.undefined\n{rule}\n [ERROR] Found 1 error\n"
    )
    assert finding_of(json.dumps(report)) == (finding := finding_of(table))
    assert (*rows([finding]), finding.description) == (
        ("src/Counts.php", 6, "high", "variable.undefined"),
        text,
    )
