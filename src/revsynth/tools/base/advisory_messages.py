"""Find the package behind a dependency scanner's result. SARIF has no field for it, so it stands in the message."""

import re

from msgspec.structs import replace

from revsynth.model import Finding
from revsynth.system.values import Json, as_objects
from revsynth.tools.base.advisories import advisories_in, advisory_ids, package_in_url

_PACKAGE_PHRASES = (
    r"(?m)^Package ?: (?!pkg:)(\S+)$",
    r"\bpackage: (\S+), version ",
    r"\bPackage '(@?[^'@]+)(?:@[^']*)?' is vulnerable",
    r"\breports (\S+) at version ",
    r"\bintroduces a vulnerable (\S+) package",
)
_ALIASES = r"\(also known as ([^)]*)\)"


def as_dependency_finding(finding: Finding, advisories: tuple[str, ...], result: Json) -> Finding:
    text = finding.description
    names = [
        str(logical.get("fullyQualifiedName"))
        for location in as_objects(result.get("locations"))
        for logical in as_objects(location.get("logicalLocations"))
    ]
    phrased = (found[1] for phrase in _PACKAGE_PHRASES if (found := re.search(phrase, text)))
    package = next(phrased, None) or package_in_url(" ".join([text, *names]))
    aliases = advisories_in(re.findall(_ALIASES, text))
    return replace(finding, package=package, advisories=advisory_ids(*advisories, aliases))
