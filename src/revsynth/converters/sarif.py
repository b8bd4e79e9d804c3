"""SARIF, from any producer."""

from revsynth.model import Run
from revsynth.sarif.read import read_log
from revsynth.system.values import Json, as_object, as_objects
from revsynth.tools.base.output import InputSource


def detect(content: object) -> bool:
    log = as_object(content)
    if "findings" in log:
        return False
    has_tools = any("tool" in run for run in as_objects(log.get("runs")))
    return has_tools or ("version" in log and ("runs" in log or "sarif" in str(log.get("$schema"))))


def convert(content: Json, source: InputSource) -> list[Run]:
    return read_log(content, source.locator, source.stem)
