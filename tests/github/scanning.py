"""Code scanning's two routes for the stand-in, with the rules by which GitHub rejects a SARIF file."""

import base64
import gzip
import json
import re
from collections import Counter
from urllib.parse import urlsplit

from tests.github.server import Reply, refusal
from tests.support import sarif_validator

UPLOAD = {
    "type": "object",
    "additionalProperties": False,
    "required": ["commit_sha", "ref", "sarif"],
    "properties": {
        "commit_sha": {"type": "string", "pattern": "^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$"},
        "ref": {"type": "string", "pattern": "^refs/(heads|tags|pull)/"},
        "validate": {"type": "boolean"},
    }
    | {name: {"type": "string"} for name in ("sarif", "checkout_uri", "started_at", "tool_name")},
}
LARGEST_UPLOAD = 10_000_000

_URI = re.compile(r"(?:[\w.~!$&'()*+,;=:@/?#-]|%[0-9A-Fa-f]{2})+", re.ASCII)
# Checking the schema takes milliseconds for each result, so only the two ends of a long list are checked.
_CHECKED_AT_EACH_END = 150


class CodeScanning:
    def __init__(self, server):
        self.uploads = []  # Request bodies, with `sarif` decoded.
        self.pending_checks = 0  # Status requests that are answered `pending` first.
        self.late_errors = []  # Faults that processing finds in any file.
        self._server, self._errors, self._alerts = server, [], {}
        path = "/repos/{owner}/{repo}/code-scanning/sarifs"
        server.route("POST", path, self._receive, schema=UPLOAD, permission="security-events: write")
        server.route("GET", path + "/{id}", self._status, permission="security-events: read")

    @property
    def results(self):
        return self.uploads[-1]["sarif"]["runs"][0]["results"]

    def open_alerts(self, ref="refs/heads/main", category="revsynth"):
        """Identities: rule id, path and line hash. Each upload replaces those of its ref and category."""
        return self._alerts.get((ref, "revsynth", category), set())

    def _receive(self, request):
        if len(request.body["sarif"]) > LARGEST_UPLOAD:
            return refusal(413, "Payload Too Large")
        try:
            log = json.loads(gzip.decompress(base64.b64decode(request.body["sarif"], validate=True)))
        except (ValueError, OSError, EOFError):
            return refusal(400, "Invalid SARIF: not gzipped, base64-encoded JSON")
        self.uploads.append(request.body | {"sarif": log})
        self._errors.append(self.late_errors or rejections(log))
        for run in [] if self._errors[-1] else log["runs"]:
            self._alerts[request.body["ref"], *_tool_and_category(run)] = set(map(identity, run["results"]))
        name = f"upload-{len(self.uploads)}"
        return Reply(202, {"id": name, "url": f"{self._server.url}{request.path}/{name}"})

    def _status(self, request):
        known = {f"upload-{number}": errors for number, errors in enumerate(self._errors, 1)}
        if request.params["id"] not in known:
            return refusal(404, "Not Found")
        if self.pending_checks:
            self.pending_checks -= 1
            return {"processing_status": "pending", "analyses_url": None, "errors": None}
        errors = known[request.params["id"]]
        return {"processing_status": "failed" if errors else "complete", "errors": errors or None}


def identity(result):
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    return result.get("ruleId"), uri, result["partialFingerprints"]["primaryLocationLineHash"]


def rejections(log):
    """Why GitHub, or its upload action, would refuse the log. Documented requirements count too."""
    errors = [f"schema: {error.message[:200]}" for error in sarif_validator().iter_errors(_ends_of(log))]
    if errors:
        return errors
    runs = log["runs"] or []
    if not log.get("$schema") or not runs:
        errors.append("$schema and a run are required")
    if any(count > 1 for count in Counter(map(_tool_and_category, runs)).values()):
        errors.append("A delivery cannot contain multiple runs with the same category")
    errors += _over(20, "runs", runs)
    return errors + [error for run in runs for error in _run_faults(run)]


def _ends_of(log):
    def ends(items):
        is_long = isinstance(items, list) and len(items) > 2 * _CHECKED_AT_EACH_END
        return items[:_CHECKED_AT_EACH_END] + items[-_CHECKED_AT_EACH_END:] if is_long else items

    def shortened(node):
        if isinstance(node, dict):
            return {key: shortened(value) for key, value in node.items()}
        return [shortened(item) for item in ends(node)] if isinstance(node, list) else node

    return shortened(log)


def _tool_and_category(run):
    return run["tool"]["driver"]["name"], run.get("automationDetails", {}).get("id", "").rpartition("/")[0]


def _over(limit, what, items):
    return [f"rejecting SARIF, as there are more {what} than allowed"] if len(items) > limit else []


def _run_faults(run):
    driver = run["tool"]["driver"]
    if not driver["name"] or "rules" not in driver or "results" not in run:
        yield "a tool name, rules and results are required"
        return
    if not all(invocation["executionSuccessful"] for invocation in run.get("invocations", [])):
        yield "unsuccessful execution"
    yield from _over(25_000, "results", run["results"])
    yield from _over(25_000, "rules", driver["rules"])
    yield from _over(100, "tool extensions", run["tool"].get("extensions", []))
    ids = {rule["id"] for rule in driver["rules"]}
    if len(ids) < len(driver["rules"]):
        yield "rules contains duplicate item"
    for rule in driver["rules"]:
        yield from _rule_faults(rule)
    for result in run["results"]:
        if result.get("ruleId") not in ids:
            yield "a result's rule is not described"
        yield from _result_faults(result)


def _rule_faults(rule):
    texts = [rule.get(key, {}).get("text") for key in ("shortDescription", "fullDescription", "help")]
    if not rule["id"] or not all(texts):
        yield "a rule needs an id, both descriptions and help"
    elif max(map(len, texts[:2])) > 1024 or max(len(rule["id"]), len(rule.get("name", ""))) > 255:
        yield "a rule's name or description is too long"
    properties = rule.get("properties", {})
    yield from _over(20, "tags", properties.get("tags", []))
    score = properties.get("security-severity", "0")
    if not (isinstance(score, str) and re.fullmatch(r"\d+(\.\d+)?", score)):
        yield "could not convert rules: invalid security severity value, is not a number"


def _result_faults(result):
    if not result["message"].get("text", "").strip():
        yield "expected a result message"
    if "primaryLocationLineHash" not in result.get("partialFingerprints", {}):
        yield "partialFingerprints is required"
    locations = result.get("locations", [])
    if not locations:
        yield "locationFromSarifResult: expected at least one location"
    related = result.get("relatedLocations", [])
    threads = (thread for flow in result.get("codeFlows", []) for thread in flow["threadFlows"])
    steps = [step.get("location", {}) for thread in threads for step in thread["locations"]]
    yield from _over(1000, "locations", locations + related)
    yield from _over(10_000, "thread-flow locations", steps)
    for location in locations + related + steps:
        yield from _location_faults(location.get("physicalLocation", {}))


def _location_faults(place):
    uri = place.get("artifactLocation", {}).get("uri")
    if not uri:
        yield "locationFromSarifResult: expected artifact location"
    elif not _URI.fullmatch(uri):
        yield "an invalid URI was provided as a SARIF location"
    elif urlsplit(uri).scheme or uri.startswith("/"):
        yield "SARIF URI scheme did not match the checkout URI scheme"
    elif "startLine" not in place.get("region", {}):
        yield "a region with a start line is required"
