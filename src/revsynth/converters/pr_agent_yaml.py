"""PR-Agent's model answers, which are YAML."""

import re

from revsynth.converters import pr_agent
from revsynth.converters.source import Source
from revsynth.errors import RevsynthError
from revsynth.model import Run

_START = re.compile(r"^(?:review|key_issues_to_review|code_suggestions):[ \t]*(?:\[\])?\r?$", re.MULTILINE)
_CLOSING_FENCE = re.compile(r"^```", re.MULTILINE)


def detect(content: str) -> bool:
    return bool(_START.search(content))


def convert(content: str, source: Source) -> list[Run]:
    import yaml

    start = _START.search(content)
    assert start, "detect() comes first"
    try:
        answer = yaml.load(_CLOSING_FENCE.split(content[start.start() :])[0], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise RevsynthError(f"its YAML is broken: {' '.join(str(error).split())}") from error
    if not pr_agent.detect(answer):
        raise RevsynthError("its YAML is not a PR-Agent review")
    return pr_agent.convert(answer, source)
