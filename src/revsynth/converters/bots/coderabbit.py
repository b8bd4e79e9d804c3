"""CodeRabbit: a line of labels, then a bold title. Nitpicks and the like are only in the review's body."""

import re
from dataclasses import replace

from revsynth.converters.bots.markup import Block
from revsynth.converters.bots.remarks import (
    Bot,
    Remark,
    Summary,
    is_boilerplate,
    take_label,
    take_opening,
    titled_remark,
)
from revsynth.converters.bots.sections import Entry, entries, ranges_in, read_sections

# A label is an emoji with a few words, or at most three words. Bars or dots join them, and a title may follow.
_EMOJI = r"(?:[^\w\x00-\x7f]|\u2139|:\w+:)"
_LABEL = rf"(?:{_EMOJI}[^\n|·]{{1,50}}|\w+(?: [\w&]+){{0,2}}) *"
_LABELS = re.compile(rf"(?:{_LABEL}[|·] *){{0,6}}(?:{_LABEL}(?:\n|$))?")
_LEVEL = re.compile(rf"(?:^|[|·])(?:{_EMOJI}|\s)*(Critical|Major|Minor|Trivial|Info)\s*(?:[|·]|$)")
_KIND = re.compile(
    r"Potential issue|Refactor suggestion|Nitpick|Verification|Quick win|Heavy lift|Low value|Poor tradeoff"
)
_MOST_LABEL_LINES = 3
_ALSO = re.compile(r"Also applies to: [\d, -]+$")
_SECTION = re.compile(
    r"(?:(?:nitpick|trivial|minor|major|critical|duplicate|other|actionable) comments|outside (?:the )?diff"
    r"|comments failed to post)[^\n(]{0,60}\(\d+\)",
    re.IGNORECASE,
)


def read_comment(blocks: list[Block]) -> Remark:
    labels, rest = _take_labels(blocks)
    level = _LEVEL.search(labels)
    also, rest = take_label(rest, _ALSO)
    is_nitpick = "Nitpick" in labels or any(each.plain == "cr-indicator-types:nitpick" for each in blocks)
    remark = _rated(titled_remark(rest), level[1] if level else "Nitpick" if is_nitpick else None)
    category = re.sub(rf"^(?:{_EMOJI}|\W)+", "", re.split("[|·]", labels)[0]).strip()
    is_category = category and not _KIND.match(category) and not _LEVEL.match(category)
    return replace(
        remark, category=category if is_category else None, elsewhere=ranges_in(also[0], "") if also else ()
    )


def read_summary(blocks: list[Block]) -> Summary:
    summary = read_sections(blocks, _SECTION, _read_entry)
    # Its sections are often renamed. Under any heading, an entry that states a level is a finding.
    others = (block for block in blocks if block.kind == "details" and not _SECTION.search(block.plain))
    found = (entry for block in others if not is_boilerplate(block) for entry in entries(block.children))
    known = {remark.place for remark in summary.remarks}
    unlisted = [replace(_read_entry(each, ""), place=each.place) for each in found if each.place not in known]
    return replace(summary, remarks=[*summary.remarks, *(each for each in unlisted if each.severity)])


def _take_labels(blocks: list[Block]) -> tuple[str, list[Block]]:
    """Earlier comments put each label in a paragraph of its own."""
    lines: list[str] = []
    while len(lines) < _MOST_LABEL_LINES:
        found, rest = take_opening(blocks, _LABELS)
        line = found[0].strip() if found else ""
        if not _LEVEL.search(line) and not (_KIND.search(line) and re.match(_EMOJI if lines else "", line)):
            break
        lines.append(line)
        blocks = rest
    return "|".join(lines), blocks


def _read_entry(entry: Entry, heading: str) -> Remark:
    remark = read_comment(entry.blocks)
    parts = [part.strip() for part in re.split("[|·]", entry.summary.text)] if entry.summary else []
    titles = [part for part in parts if part and not _LEVEL.match(part)]
    remark = replace(remark, title=remark.title or max(titles, key=len, default=None))
    if remark.severity:
        return remark
    level = _LEVEL.search("|".join(parts)) or re.search(r"(Nitpick|Trivial|Minor|Major|Critical)", heading)
    return _rated(remark, level[1] if level else None)


def _rated(remark: Remark, word: str | None) -> Remark:
    """Minor is the third of its four levels, so it is not the lowest."""
    return remark.rated(word, "medium" if word == "Minor" else None)


_REFUSAL = re.compile(
    r"(?<=<!-- This is an auto-generated comment: )(?:rate limited|skip review|failure)(?= by coderabbit)"
)
BOT = Bot("coderabbit", ("coderabbitai[bot]",), read_comment, read_summary, _REFUSAL)
