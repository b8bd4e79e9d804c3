"""The lists of findings that bots keep in review bodies: a counted heading, then entries that each name a place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from revsynth.converters.bots.markup import Block, as_prose
from revsynth.converters.bots.remarks import Remark, Summary, is_boilerplate, opening, swapped
from revsynth.model import Location

_LINES = r"(?P<line>\d{1,9})(?: ?[-\u2013] ?[LR]?(?P<end>\d{1,9}))?"
# These are `a.py:1-2`, `a.py#L1-L2`, `a.py[R1-2]`, `a.py (1-2)` and `a.py, line 1-2`.
_PLACE = re.compile(rf"(?P<file>[^\n:]{{1,500}}?)(?::|#L|\[[LR]?| \(|, lines? ){_LINES}[\])]?")
_BARE_FILE = re.compile(r"[^\s:]{1,500}\.[a-z]\w{0,9}")
_BARE_LINES = re.compile(rf"(?:Line range hint\s+)?{_LINES}:")
_PERMALINK = re.compile(rf"https://[^/\s]+/[^/\s]+/[^/\s]+/blob/[0-9a-f]+/(?P<file>[^\s#?]+)\S*?#L{_LINES}")
# A place that the sentence carries on from is only a mention.
_AFTER_PLACE = re.compile(r"(?: \(link\))? *(?:$|\n|[:·—\u2013-]\s)")
_SYMBOLS = re.compile(r"(?:[^\w\x00-\x7f]|\s)*")
_FILE_GROUP = re.compile(r"(?P<file>[\w.@+$#~\[({][^\n]*?)(?:-\d+-\d+)? \(\d+\)")
_COUNT = re.compile(r"\((\d{1,6})\)")


@dataclass(frozen=True)
class Entry:
    place: Location | None
    blocks: list[Block]
    # This is what else its collapsed heading says.
    summary: Block | None = None


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: list[Block]


def place_in(text: str) -> Location | None:
    """The place, if that is all that `text` is."""
    found = _PLACE.fullmatch(text.strip())
    return location(found["file"], found) if found else None


def location(file: str, lines: re.Match[str]) -> Location:
    return Location(file, int(lines["line"]) or None, end_line=int(lines["end"] or 0) or None)


def ranges_in(text: str, file: str) -> tuple[Location, ...]:
    return tuple(location(file, found) for found in re.finditer(_LINES, text))


def read_sections(
    blocks: Sequence[Block], heading: re.Pattern[str], read: Callable[[Entry, str], Remark]
) -> Summary:
    """The findings under each heading that matches. `read` gets an entry and its section's heading."""
    remarks, shortfalls = [], []
    for section in _sections(blocks, heading):
        found = [replace(read(each, section.heading), place=each.place) for each in entries(section.blocks)]
        announced = _COUNT.search(section.heading)
        if len(found) < (int(announced[1]) if announced else 1):
            name = section.heading[_symbols(section.heading) : announced and announced.end()]
            shortfalls.append(f"{len(found)} of the findings under {name!r} could be read")
            if not found and as_prose(section.blocks):
                found = [Remark(as_prose(section.blocks), name)]
        remarks += found
    return Summary(remarks, shortfalls)


def warning_of_unread(summary: Summary, marks: int) -> Summary:
    """`marks` counts what a bot puts on each finding, and so notices those in a layout that is not known."""
    read = len(summary.remarks)
    if marks <= read or summary.shortfalls:
        return summary
    return replace(summary, shortfalls=[f"{read} of the {marks} findings in a review's body could be read"])


def entries(blocks: Sequence[Block], file: str | None = None) -> list[Entry]:
    """Text that comes before the first place belongs to no entry."""
    found: list[Entry] = []
    current: Entry | None = None
    for block in blocks:
        if block.kind == "details" and (inner := _entries_within(block, file, is_nested=current is not None)):
            found += inner
            # A stray `</details>` closes a file's section early, and the rest of its entries follow it.
            current, file = None, inner[-1].place.file if inner[-1].place else None
        elif block.is_prose and (led := _leading_place(block, file) or _other_opening(block)):
            current = Entry(led[0], [led[1]])
            found.append(current)
        elif current:
            current.blocks.append(block)
    return found


def _entries_within(details: Block, file: str | None, *, is_nested: bool) -> list[Entry]:
    """A collapsed section is one finding, a file's findings, or a part of the finding that it is nested in."""
    group = _FILE_GROUP.fullmatch(details.plain)
    if group and not is_boilerplate(details) and (inner := entries(details.children, group["file"])):
        return inner
    if is_nested:
        return []
    named = [span for span in details.spans if "code" in span.styles and place_in(span.text)][-1:]
    summary = replace(
        details, kind="paragraph", spans=[s for s in details.spans if s not in named], children=[]
    )
    first = opening(details.children)
    # The summary may give only the file's name, where the body gives its path.
    if first and (led := _leading_place(first, file)):
        return [Entry(led[0], swapped(details.children, first, led[1]), summary)]
    place = place_in(named[0].text) if named else None
    return [Entry(place, details.children, summary)] if place else []


def _leading_place(block: Block, file: str | None) -> tuple[Location, Block] | None:
    """The place that a block opens with, and the rest of the block. A symbol before the place is kept."""
    symbol, block = block.cut(_symbols(block.plain))
    text = block.plain
    if file and (found := _BARE_LINES.match(text)) and any("code" in span.styles for span in block.spans[:2]):
        place, end = location(file, found), found.end()
    elif found := _PERMALINK.match(text):
        place, end = location(unquote(found["file"]), found), found.end()
    elif (found := _PLACE.match(text)) and (after := _AFTER_PLACE.match(text, found.end())):
        is_set_off = max(block.leading("code"), block.leading("bold")) >= found.end("file")
        if not (is_set_off or block.kind == "heading") or _is_counted_heading(found):
            return None
        place, end = location(found["file"], found), after.end()
    else:
        return None
    rest = block.cut(end)[1]
    return place, replace(rest, kind="paragraph", bullet="", spans=symbol.spans + rest.spans)


def _other_opening(block: Block) -> tuple[Location | None, Block] | None:
    """An entry without a line, or a list item with a badge, a title and then its place."""
    rest = replace(block, kind="paragraph", bullet="")
    if block.bullet and block.plain == "General comment":
        return None, replace(rest, spans=[])
    first_line = block.plain.partition("\n")[0]
    if block.leading("bold") >= len(first_line) and _BARE_FILE.fullmatch(first_line):
        return Location(first_line), rest.cut(len(first_line))[1]
    if block.bullet and block.badges:
        for number, span in enumerate(block.spans):
            if "code" in span.styles and "bold" not in span.styles and (place := place_in(span.text)):
                after = replace(rest, spans=block.spans[number + 1 :])
                return place, replace(
                    rest, spans=block.spans[:number] + after.cut(_symbols(after.plain))[1].spans
                )
    return None


def _is_counted_heading(place: re.Match[str]) -> bool:
    """`Previously missed (2)` and `Issues (2)` count findings, while `Makefile (2)` names a line."""
    is_path = re.search(r"[./]|file$", place["file"]) is not None
    return not is_path and (place[0].endswith(")") or " " in place["file"])


def _sections(blocks: Sequence[Block], heading: re.Pattern[str]) -> list[Section]:
    """A collapsed section holds its own blocks. A heading in the open holds those up to the next such heading."""
    sections: list[Section] = []
    current: Section | None = None
    is_under_heading = False
    for block in blocks:
        is_start = heading.match(block.plain, _symbols(block.plain)) is not None
        if is_start and block.kind == "details":
            current, is_under_heading = None, False
            sections.append(Section(block.plain, block.children))
        elif is_start and is_under_heading and block.kind != "heading":
            continue  # It divides a section, whose own count includes this one.
        elif is_start and (block.kind == "heading" or block.leading("bold") or block.plain.endswith(":")):
            current, is_under_heading = Section(block.plain, []), block.kind == "heading"
            sections.append(current)
        elif current:
            current.blocks.append(block)
        elif not is_boilerplate(block):
            sections += _sections(block.children, heading)
    return sections


def _symbols(text: str) -> int:
    """How many characters of emoji and spaces the text opens with."""
    found = _SYMBOLS.match(text)
    return found.end() if found else 0
