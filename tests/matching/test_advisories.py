from itertools import permutations

import pytest

from revsynth.matching.evidence import why_merged
from revsynth.tools.rules.book import RuleBook
from tests.matching.findings import issues, linted, merges, said

CVE, GHSA = "CVE-2023-32681", "GHSA-j8r2-6x86-q33q"


def advisory(tool, *ids, package="requests", text="A vulnerable version", line=1, file="poetry.lock"):
    return linted(tool, ids[0], text, line, file=file, package=package, advisories=ids)


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (advisory("grype", GHSA, CVE, text="Leaks the Proxy-Authorization header", line=900), True),
        (advisory("grype", CVE.lower(), package="Requests", line=None), True),
        (advisory("trivy", CVE, line=70), True),
        (advisory("grype", "CVE-2024-35195"), False),
        (advisory("grype", CVE, package="urllib3"), False),
        (advisory("grype", CVE, file="api/poetry.lock"), False),
        (said("A vulnerable version", 1, file="poetry.lock"), False),
    ],
)
def test_only_the_package_and_the_advisory_decide(other, is_same):
    assert merges(advisory("trivy", CVE), other) == is_same


@pytest.mark.parametrize(
    "names",
    [("typing_extensions", "Typing-Extensions"), ("org.apache.logging.log4j:log4j-core", "log4j-core")],
)
def test_scanners_spell_a_package_differently(names):
    assert merges(advisory("trivy", CVE, package=names[0]), advisory("grype", CVE, package=names[1]))


def test_a_finding_with_both_ids_joins_those_with_one_in_any_order():
    found = [
        advisory("trivy", CVE),
        advisory("npm", GHSA),
        advisory("osv", GHSA, CVE),
        advisory("npm", "X-1"),
    ]
    [result] = {issues(*order) for order in permutations(found)}
    assert [(len(issue.members), issue.nature) for issue in result] == [(3, "security"), (1, "security")]


def test_the_explanation_names_the_advisory():
    _, reason = why_merged(advisory("trivy", CVE), [advisory("osv", GHSA, CVE)], RuleBook())
    assert reason == f"the same advisory, {CVE}, for the package requests"
