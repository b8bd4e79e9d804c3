"""Tell a person what a change does to keep issues quiet."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from revsynth.reports.markdown_text import inline_code
from revsynth.reports.wording import count, one_line

_MOST_LISTED = 20
_CHANGE = "This change"


class Silencer(Struct, frozen=True):
    """Something that a change adds, and that can keep an issue out of its own review."""

    kind: Literal["ignore comment", "dismissal", "baseline entry", "changed setting"]
    file: str | None
    # This is the comment, the setting's name, or the description of the issue.
    text: str
    line: int | None = None
    reason: str | None = None


def as_text(silencers: Sequence[Silencer], cause: str = _CHANGE) -> str:
    lines = [f"  {each.kind}  {_place(each)}  {_words(each)}" for each in silencers[:_MOST_LISTED]]
    return "\n".join([_heading(silencers, cause), *lines, *(f"  {more}" for more in _rest(silencers))])


def as_markdown(silencers: Sequence[Silencer]) -> str:
    lines = [
        f"- {each.kind} in {inline_code(_place(each))}: {inline_code(_words(each))}"
        for each in silencers[:_MOST_LISTED]
    ]
    block = ["[!IMPORTANT]", _heading(silencers), *lines, *(f"- {more}" for more in _rest(silencers))]
    return "\n".join(f"> {line}" for line in block)


def _heading(silencers: Sequence[Silencer], cause: str = _CHANGE) -> str:
    return f"{cause} can silence issues in {count(len(silencers), 'place')}:"


def _place(silencer: Silencer) -> str:
    return one_line(silencer.file or "(project)", 200) + (f":{silencer.line}" if silencer.line else "")


def _words(silencer: Silencer) -> str:
    reason = f" (reason: {one_line(silencer.reason, 200)})" if silencer.reason else ""
    return one_line(silencer.text, 100) + reason


def _rest(silencers: Sequence[Silencer]) -> list[str]:
    rest = silencers[_MOST_LISTED:]
    kinds = ", ".join(dict.fromkeys(each.kind for each in rest))
    return [f"and {len(rest):,} more ({kinds})"] if rest else []
