"""OpenAI Codex: a priority badge in a bold title. What it could not place is in the review's body, after a link."""

import re
from dataclasses import replace

from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import (
    PRIORITY_BADGE,
    Bot,
    Remark,
    Summary,
    badge,
    take_priority,
    titled_remark,
)
from revsynth.converters.bots.sections import entries, warning_of_unread

_HEADING = re.compile(r"\W*Codex (?:\w+ )?Review\b.*")


def read_comment(blocks: list[Block]) -> Remark:
    # A heading that only names the review is not the finding's title.
    blocks = [block for block in blocks if not (block.kind == "heading" and _HEADING.fullmatch(block.plain))]
    priority, rest = take_priority(blocks)
    return titled_remark(rest).rated(priority)


def read_summary(blocks: list[Block]) -> Summary:
    remarks = [replace(read_comment(entry.blocks), place=entry.place) for entry in entries(blocks)]
    badges = sum(badge([block], PRIORITY_BADGE) is not None for block in blocks)
    if badges and not remarks:
        return Summary([read_comment(blocks)], ["the findings in a review's body name no place"])
    return warning_of_unread(Summary(remarks), badges)


_REFUSAL = re.compile(r"\A\s*You have reached your Codex usage limits")
BOT = Bot("codex", ("chatgpt-codex-connector[bot]",), read_comment, read_summary, _REFUSAL)
