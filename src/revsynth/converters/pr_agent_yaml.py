"""PR-Agent's model answers, which are YAML."""

import json
import re
from collections.abc import Iterable

from revsynth.converters import pr_agent
from revsynth.converters.extract import DEPTH_LIMIT, documents_in
from revsynth.errors import RevsynthError
from revsynth.model import Run
from revsynth.tools.base.output import InputSource

_START = re.compile(r"^(?:review|key_issues_to_review|code_suggestions):(?: +\[\])?$", re.MULTILINE)
_KEY = re.compile(r"^ *(?:key_issues_to_review|code_suggestions|security_concerns):", re.MULTILINE)
_CLOSING_FENCE = re.compile(r"^```", re.MULTILINE)


def detect(content: str) -> bool:
    return bool(_START.search(content) and _KEY.search(content))


def convert(content: str, source: InputSource) -> list[Run]:
    import yaml

    start = _START.search(content)
    assert start, "detect() comes first"
    document = _CLOSING_FENCE.split(content[start.start() :])[0]
    try:
        _refuse_amplifiers(yaml.parse(document, yaml.BaseLoader))
        # Through JSON, because a YAML escape can spell half a surrogate pair.
        found = documents_in(json.dumps(yaml.load(document, yaml.BaseLoader)))
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise RevsynthError(f"its YAML is broken: {' '.join(str(error).split())}") from error
    answer = next((each.value for each in found), None)
    if not pr_agent.detect(answer):
        raise RevsynthError("its YAML is not a PR-Agent review")
    return pr_agent.convert(answer, source)


def _refuse_amplifiers(events: Iterable[object]) -> None:
    """A few aliases can stand for gigabytes, and the parser is quadratic in the depth."""
    import yaml

    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise RevsynthError("its YAML uses aliases, which are not expanded")
        if depth > DEPTH_LIMIT:
            raise RevsynthError(f"its YAML is nested deeper than the limit of {DEPTH_LIMIT} levels")
