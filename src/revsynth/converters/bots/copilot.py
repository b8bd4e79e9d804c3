"""GitHub Copilot: prose. The review's body holds the comments that it suppressed, or had missed before."""

import re
from dataclasses import replace

from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import Bot, Remark, Summary, badge, plain_remark, take_opening
from revsynth.converters.bots.sections import Entry, read_sections

_NITPICK = re.compile(r"\[(nitpick)\]")
_SECTION = re.compile(r"(?:suppressed comments|comments suppressed|previously missed)[^\n(]*\(\d+\)", re.I)
_STATISTIC = re.compile(
    r"(?:Files reviewed|Comments generated|Review effort level):|\W*Add (?:Copilot|a) .*review"
)
# Copilot itself doubts these, so they rank lower and cannot fail a build.
_SUPPRESSED_CONFIDENCE = 0.5


def read_comment(blocks: list[Block]) -> Remark:
    nitpick, rest = take_opening(blocks, _NITPICK)
    return plain_remark(rest).rated(badge(blocks, r"(\w+) severity") or (nitpick[1] if nitpick else None))


def read_summary(blocks: list[Block]) -> Summary:
    return read_sections(blocks, _SECTION, _read_entry)


def _read_entry(entry: Entry, heading: str) -> Remark:
    blocks = [replace(each, bullet="") for each in entry.blocks if not _STATISTIC.match(each.plain)]
    # A suppressed comment ends with the code that it is about.
    if blocks and blocks[-1].kind == "code" and not blocks[-1].language:
        blocks.pop()
    remark = read_comment(blocks)
    if entry.summary:
        title = entry.summary.text or None
        remark = replace(remark, title=title).rated(badge([entry.summary], r"(\w+) severity"))
    return replace(remark, confidence=_SUPPRESSED_CONFIDENCE) if "uppressed" in heading else remark


_REFUSAL = re.compile(
    r"\A\s*Copilot (?:encountered an error|(?:wasn.t able|was unable) to review)[^\n]{0,100}"
)
BOT = Bot("copilot", ("Copilot", "copilot-pull-request-reviewer[bot]"), read_comment, read_summary, _REFUSAL)
