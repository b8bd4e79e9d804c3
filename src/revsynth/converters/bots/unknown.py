"""Any other bot. Its comments are read as plain text."""

import re

from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import Bot, Remark, Summary, plain_remark, take_priority

_NAMES_A_LINE = re.compile(r"(?<![\w./@:-])[\w./-]{1,200}\.[a-z]\w{0,9}(?::|#L)\d")


def read_comment(blocks: list[Block]) -> Remark:
    priority, rest = take_priority(blocks)
    return plain_remark(rest).rated(priority)


def read_summary(blocks: list[Block]) -> Summary:
    """Most bots report deployments or coverage. A text that names a line of code is kept, as one finding."""
    remark = plain_remark(blocks)
    return Summary([remark] if _NAMES_A_LINE.search(remark.description) else [])


def bot_named(login: str) -> Bot:
    return Bot(login, (login,), read_comment, read_summary)
