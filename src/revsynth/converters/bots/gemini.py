"""Gemini Code Assist: a badge, then prose. What it could not place is in the review's body, under headings."""

import re
from dataclasses import replace

from revsynth.converters.bots.markup import Block, walk
from revsynth.converters.bots.remarks import Bot, Remark, Summary, badge, titled_remark
from revsynth.converters.bots.sections import entries, warning_of_unread

_LEVELS = "(critical|high|medium|low)"


def read_comment(blocks: list[Block]) -> Remark:
    security = badge(blocks, f"security-{_LEVELS}")
    remark = replace(titled_remark(blocks), category="security" if security else None)
    return remark.rated(badge(blocks, _LEVELS) or security)


def read_summary(blocks: list[Block]) -> Summary:
    levels = [blocks, *(block.children for block in walk(blocks))]
    found = (entry for level in levels for entry in entries(level) if entry.summary is None)
    remarks = [
        replace(read_comment(entry.blocks), place=entry.place)
        for entry in found
        if entry.place and entry.place.line
    ]
    badges = sum(badge([block], _LEVELS) is not None for block in walk(blocks))
    return warning_of_unread(Summary(remarks), badges)


_REFUSAL = re.compile(r"(?m)^> You have reached your daily quota limit")
BOT = Bot("gemini", ("gemini-code-assist[bot]",), read_comment, read_summary, _REFUSAL)
