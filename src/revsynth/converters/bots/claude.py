"""Claude: a coloured dot for the severity. Comments by its GitHub Action have no fixed shape."""

import re
from dataclasses import replace

from revsynth.converters.bots import unknown
from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import Bot, Remark, Summary, take_opening, titled_remark
from revsynth.converters.bots.sections import entries

_WORDS = {"🔴": "Important", "🟡": "Nit", "🟣": "Pre-existing"}
_DOT = re.compile(r"([🔴🟡🟣])\s*(?:(?:Important|Normal|Nit|Pre-existing) *(?:[:—\u2013-]|\n|$))?")


def read_comment(blocks: list[Block]) -> Remark:
    dot, rest = take_opening(blocks, _DOT)
    return titled_remark(rest).rated(_WORDS[dot[1]] if dot else None)


def read_summary(blocks: list[Block]) -> Summary:
    remarks = [replace(read_comment(entry.blocks), place=entry.place) for entry in entries(blocks)]
    return Summary(remarks) if remarks else unknown.read_summary(blocks)


BOT = Bot("claude", ("claude[bot]",), read_comment, read_summary)
