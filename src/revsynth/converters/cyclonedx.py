"""The vulnerabilities in a CycloneDX document, which most dependency scanners can write as JSON."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.model import WEIGHTS, Finding, Run, Severity
from revsynth.system.values import Json, as_list, as_object, as_objects, as_severity, as_text, as_texts
from revsynth.tools.base.advisories import dependency_finding, package_in_url, severity_of_score, sole_aliases
from revsynth.tools.base.catalog import name_within
from revsynth.tools.base.output import InputSource, linter_run, with_gap

_SETTLED = ("not_affected", "false_positive", "resolved", "resolved_with_pedigree")


def detect(content: object) -> bool:
    return as_object(content).get("bomFormat") == "CycloneDX"


def convert(content: Json, source: InputSource) -> list[Run]:
    if type(content.get("vulnerabilities")) is not list:
        raise RevsynthError(
            "it is a CycloneDX list of components with no list of vulnerabilities, which does not show "
            "that a scan took place: use the scanner's own JSON"
        )
    metadata = as_object(content.get("metadata"))
    tools = as_objects(as_object(metadata.get("tools")).get("components", metadata.get("tools")))
    name = next(filter(None, (name_within(str(each.get("name"))) for each in tools)), source.tool)
    components = {
        str(each.get("bom-ref")): each
        for each in _with_parts([metadata.get("component"), *as_list(content.get("components"))])
    }
    findings = (
        _finding(advisory, str(affected.get("ref", "")), components, name)
        for advisory in map(as_object, content["vulnerabilities"])
        for affected in as_objects(advisory.get("affects")) or [{}]
    )
    return with_gap(linter_run(name, findings), _gap(as_objects(content["vulnerabilities"])))


def _gap(advisories: Sequence[Json]) -> str | None:
    """A critical advisory that is only rated by its vector would pass the gate as a medium one."""
    count = sum(
        _severity(advisory) is None and any("vector" in each for each in as_objects(advisory.get("ratings")))
        for advisory in advisories
    )
    if not count:
        return None
    return (
        f"it rates {count:,} of its advisories by a CVSS vector alone, so they count as medium: "
        "use the scanner's own JSON"
    )


def _severity(advisory: Json) -> Severity | None:
    ratings = (
        as_severity(each.get("severity")) or severity_of_score(each.get("score"))
        for each in as_objects(advisory.get("ratings"))
    )
    return max(filter(None, ratings), key=WEIGHTS.__getitem__, default=None)


def _with_parts(components: object) -> Iterator[Json]:
    for component in as_objects(components):
        yield component
        yield from _with_parts(component.get("components"))


def _finding(advisory: Json, reference: str, components: dict[str, Json], tool: str) -> Finding:
    component = components.get(reference, {})
    finding = dependency_finding(
        tool,
        advisory.get("id"),
        aliases=sole_aliases(each.get("id") for each in as_objects(advisory.get("references"))),
        package=package_in_url(as_text(component.get("purl")) or reference)
        or component.get("name")
        or reference,
        version=component.get("version"),
        summary=advisory.get("description") or advisory.get("detail"),
        severity=_severity(advisory),
        url=as_object(advisory.get("source")).get("url"),
        cwes=[f"CWE-{number}" for number in as_texts(advisory.get("cwes"))],
    )
    is_settled = as_object(advisory.get("analysis")).get("state") in _SETTLED
    return replace(
        finding, advice=as_text(advisory.get("recommendation")), hidden="suppressed" if is_settled else None
    )
