"""Cursor Bugbot: a heading, a severity, and hidden comments that list the places."""

import re
from dataclasses import replace

from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import Bot, Remark, take_label, titled_remark
from revsynth.converters.bots.sections import place_in

_SEVERITY = re.compile(r"\**(Critical|High|Medium|Low) Severity\**(?:\n|$)")


def read_comment(blocks: list[Block]) -> Remark:
    hidden = [block.plain for block in blocks if block.kind == "hidden"]
    level, rest = take_label(blocks, _SEVERITY)
    # Its earlier comments state the severity only in a hidden comment.
    level = level or next(filter(None, map(_SEVERITY.match, hidden)), None)
    remark = titled_remark(rest).rated(level[1] if level else None)
    listed = [line for text in hidden if text.startswith("LOCATIONS START") for line in text.split("\n")]
    # The first place is that of the comment itself.
    others = list(filter(None, map(place_in, listed)))[1:]
    return replace(remark, title=remark.title and remark.title.removeprefix("Bug: "), elsewhere=tuple(others))


BOT = Bot("bugbot", ("cursor[bot]",), read_comment)
