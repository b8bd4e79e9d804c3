"""GitLab's security reports: SAST, secret detection, and dependency and container scanning."""

from collections import defaultdict

from msgspec.structs import replace

from revsynth.model import Finding, Run
from revsynth.source.locator import Locator
from revsynth.system.values import Json, as_list, as_object, as_objects, as_severity, as_text, as_url, cwes_in
from revsynth.tools.base.advisories import advisories_in, dependency_finding, sole_aliases
from revsynth.tools.base.output import InputSource, linter_run, stated_confidence

_REPORT_KEYS = {"version", "schema", "vulnerabilities", "remediations", "dependency_files", "scan"}
_JAVA_BUILD_FILES = ("pom.xml", ".gradle", ".gradle.kts", ".sbt", "gradle.lockfile")


def detect(content: object) -> bool:
    report = as_object(content)
    listed = report.get("vulnerabilities", content)
    if listed == []:
        return "version" in report and report.keys() <= _REPORT_KEYS
    return any(type(item.get("identifiers")) is list and "location" in item for item in as_objects(listed))


def convert(content: object, source: InputSource) -> list[Run]:
    report = as_object(content)
    scan = as_object(report.get("scan"))
    default_name = _scanner_of(scan) or source.tool
    by_scanner: dict[str, list[Finding]] = defaultdict(list)
    for item in map(as_object, as_list(report.get("vulnerabilities", content))):
        name = _scanner_of(item) or default_name
        by_scanner[name].append(
            _finding(item, name, item.get("category") or scan.get("type"), source.locator)
        )
    trouble = "the scan reported that it failed" if scan.get("status") == "failure" else None
    return [
        run
        for name, found in (by_scanner or {default_name: []}).items()
        for run in linter_run(name, found, trouble)
    ]


def _scanner_of(holder: Json) -> str | None:
    name = as_text(as_object(holder.get("scanner")).get("id"))
    return name and name.lower()


def _finding(item: Json, tool: str, kind: object, locator: Locator) -> Finding:
    where, identifiers = as_object(item.get("location")), as_objects(item.get("identifiers"))
    file = locator.file(where.get("file"))
    title, details = as_text(item.get("name") or item.get("message")), as_text(item.get("description"))
    cwes = [f"CWE-{each.get('value')}" for each in identifiers if str(each.get("type")).lower() == "cwe"]
    own = [each for each in identifiers if str(each.get("type")).lower() != "cwe"] or identifiers
    names = [name for each in own[:1] for key in ("value", "name") if (name := as_text(each.get(key)))]
    # Some scanners put the id under `name`, and a sentence under `value`.
    rule = min(names, key=lambda name: " " in name, default=None)
    url = next(filter(None, (as_url(each.get("url")) for each in identifiers)), None)
    dependency = as_object(where.get("dependency"))
    if package := as_text(as_object(dependency.get("package")).get("name")):
        ids = [name for each in identifiers for name in advisories_in(each.get("value"))]
        finding = dependency_finding(
            tool,
            next(iter(ids), rule),
            aliases=sole_aliases(ids),
            # GitLab writes a slash where Maven and the other scanners write a colon.
            package=package.replace("/", ":") if (file or "").endswith(_JAVA_BUILD_FILES) else package,
            version=dependency.get("version"),
            summary=title or details,
            severity=item.get("severity"),
            file=file,
            url=url,
            cwes=cwes,
        )
        return replace(finding, advice=as_text(item.get("solution")))
    severity = as_severity(item.get("severity")) or "medium"
    is_secret = kind == "secret_detection"
    return Finding(
        tool,
        tool,
        details or title or rule or "",
        "high" if is_secret and severity != "critical" else severity,
        stated_confidence(item.get("confidence")),
        tool=tool,
        rule=rule,
        category="secret" if is_secret else "security",
        title=title if details not in (None, title) else None,
        advice=as_text(item.get("solution")),
        help_url=url,
        cwes=cwes_in(*cwes),
        **locator.place(file, where.get("start_line"), None, where.get("end_line")),
    )
