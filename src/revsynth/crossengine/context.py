"""Read the file given with `--context`."""

import re

import msgspec

from revsynth.crossengine.shapes import Context
from revsynth.errors import RevsynthError
from revsynth.system.files import decode
from revsynth.system.values import as_object

_APPROACH = re.compile(
    r"[#*\s-]{0,9}(?:(?:approach|option|plan) (\d{1,6})\b|(\d{1,6})[.)] )(.+)", re.IGNORECASE
)
_AROUND_A_NAME = "*#:.-\u2013\u2014 "


def read_context(data: bytes, name: str) -> Context:
    """JSON, or prose with lines such as "Approach 1: Queue"."""
    text = decode(data).lstrip("\ufeff")
    if not text.lstrip().startswith(("{", "[")):
        return Context.model_validate({"approaches": _approaches_in(text)})
    try:
        value = msgspec.json.decode(text)
    except (ValueError, RecursionError) as error:
        raise RevsynthError(f"cannot read {name}: {error}") from error
    return Context.model_validate(as_object(value) or {"approaches": value or []})


def _approaches_in(prose: str) -> list[dict[str, str]]:
    lines = [found for line in prose.splitlines() if (found := _APPROACH.match(line))]
    # Headings, where there are any, outrank the numbered steps under them.
    named = [found for found in lines if found[1]] or lines
    return [{"index": found[1] or found[2], "name": found[3].strip(_AROUND_A_NAME)} for found in named]
