"""OpenAI Codex: a priority badge in a bold title. What it could not place is in the review's body, after a link."""

import re
from dataclasses import replace

from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import Bot, Remark, Summary, badge, titled_remark
from revsynth.converters.bots.sections import entries

_PRIORITY = r"(P[0-3])(?: Badge)?"


def read_comment(blocks: list[Block]) -> Remark:
    return titled_remark(blocks).rated(badge(blocks, _PRIORITY))


def read_summary(blocks: list[Block]) -> Summary:
    remarks = [replace(read_comment(entry.blocks), place=entry.place) for entry in entries(blocks)]
    badges = sum(badge([block], _PRIORITY) is not None for block in blocks)
    if badges and not remarks:
        return Summary([read_comment(blocks)], ["the findings in a review's body name no place"])
    return Summary(remarks)


_REFUSAL = re.compile(r"\A\s*You have reached your Codex usage limits")
BOT = Bot("codex", ("chatgpt-codex-connector[bot]",), read_comment, read_summary, _REFUSAL)
