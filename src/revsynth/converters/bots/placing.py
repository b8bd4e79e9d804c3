"""Where an inline comment is, and which code it was written about."""

from collections.abc import Sequence
from dataclasses import dataclass

from revsynth.model import Edit, Fix, Location
from revsynth.source.edits import code_of, split_lines
from revsynth.source.locator import Locator, Place
from revsynth.source.snippets import bounded
from revsynth.system.values import Json, as_position


@dataclass(frozen=True)
class Anchor:
    place: Place
    # These are the lines under the comment when it was written. They are empty if they are not known.
    reviewed: Sequence[str] = ()
    is_outdated: bool = False


def anchor_of(comment: Json, locator: Locator) -> Anchor:
    """GitHub follows a comment until its lines change. After that, its code is looked for in the file."""
    file = locator.file(comment.get("path"))
    now, then = _span(comment, ""), _span(comment, "original_")
    span = now or then
    # The left side numbers the lines of the base, which the change deleted.
    if file is None or span is None or comment.get("subject_type") == "file":
        return Anchor(locator.place(file))
    is_on_base = comment.get("side") == "LEFT"
    (first, last), (old_first, old_last) = span, then or span
    reviewed = _hunk_lines(comment, "+" if is_on_base else "-")[old_first - old_last - 1 :]
    if len(reviewed) != old_last - old_first + 1:
        reviewed = []
    lines = locator.tree.lines(file)
    is_outdated = now is None or is_on_base
    if is_outdated and not is_on_base and (found := _only_place_of(reviewed, lines)):
        first, last, is_outdated = found, found + len(reviewed) - 1, False
    place = locator.place(file, first, None, last)
    if reviewed or is_outdated:
        place["code"] = code_of(reviewed[0]) or None if reviewed else None
    else:
        reviewed = list(lines[first - 1 : last])
    return Anchor(place, () if is_on_base else reviewed, is_outdated)


def suggested_fix(suggestion: str, anchor: Anchor, bot: str) -> Fix | None:
    """A suggestion replaces the whole lines under its comment, and an empty one deletes them."""
    place, count = anchor.place, len(anchor.reviewed)
    first = place.get("line")
    if first is None or anchor.is_outdated or count != (place.get("end_line") or first) - first + 1:
        return None
    location = Location(place["file"], first, end_line=place.get("end_line"))
    if not suggestion:
        location = Location(place["file"], first, 1, first + count, 1)
    return Fix(
        f"Apply {bot}'s suggestion", (Edit(location, suggestion, bounded("\n".join(anchor.reviewed))),)
    )


def _span(comment: Json, prefix: str) -> tuple[int, int] | None:
    last = as_position(comment.get(f"{prefix}line"))
    is_one_side = comment.get("start_side") in (None, comment.get("side"))
    first = as_position(comment.get(f"{prefix}start_line")) if is_one_side else None
    return None if last is None else (min(first or last, last), last)


def _hunk_lines(comment: Json, other_side: str) -> list[str]:
    """A comment's hunk ends at the comment's last line."""
    hunk = comment.get("diff_hunk")
    lines = split_lines(hunk.removesuffix("\r"))[1:] if isinstance(hunk, str) else []
    return [line[1:] for line in lines if not line.startswith((other_side, "\\"))]


def _only_place_of(wanted: Sequence[str], lines: Sequence[str]) -> int | None:
    """The line at which `wanted` starts, if it occurs once. Its indentation may have changed."""
    needle = "\n" + "\n".join(map(str.strip, wanted)) + "\n"
    text = "\n" + "\n".join(map(str.strip, lines)) + "\n"
    start = text.find(needle)
    if not needle.strip() or start < 0 or text.find(needle, start + 1) >= 0:
        return None
    return text.count("\n", 0, start) + 1
