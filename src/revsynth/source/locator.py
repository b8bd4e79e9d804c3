"""Turn the paths and positions that a reviewer reported into places in the source tree."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypedDict
from urllib.parse import unquote

from msgspec.structs import replace

from revsynth.model import Edit, Location
from revsynth.source import paths
from revsynth.source.edits import ColumnUnit, code_of, length_in, lines_under
from revsynth.source.tree import SourceTree, is_absolute
from revsynth.system.values import as_position, as_text

# In "tab stops" a tab reaches the next multiple of 8; on a "screen", wide characters count twice as well.
Unit = ColumnUnit | Literal["tab stops", "screen", "unknown"]

_TAB = 8
_FILE_SCHEME = re.compile(r"file:(?://(?:localhost)?(?=/))?", re.IGNORECASE)
_SLASH_BEFORE_DRIVE = re.compile(r"^/+(?=[A-Za-z]:)")


class Place(TypedDict, total=False):
    """The fields of `Finding` that say where it is."""

    file: str
    line: int
    column: int | None
    end_line: int | None
    end_column: int | None
    code: str | None


def path_of_uri(uri: str) -> str:
    scheme = _FILE_SCHEME.match(uri)
    return _SLASH_BEFORE_DRIVE.sub("", unquote(uri[scheme.end() :] if scheme else uri))


def _without_scheme(reported: str) -> str:
    """Java's tools leave the slash of a URI before a Windows drive."""
    return path_of_uri(reported) if _FILE_SCHEME.match(reported) else _SLASH_BEFORE_DRIVE.sub("", reported)


class Locator:
    """Places for one input, whose relative paths start from one of `bases` or from the root."""

    def __init__(self, tree: SourceTree, bases: Sequence[str] = ()) -> None:
        self.tree = tree
        self._bases = bases
        self._files: dict[str, str | None] = {}

    def file(self, reported: object) -> str | None:
        text = as_text(reported)
        if text is None:
            return None
        if text not in self._files:
            path = paths.resolve(self.tree, _without_scheme(text), self._bases)
            self._files[text] = None if path == "." else path
        return self._files[text]

    def file_from(self, folders: Sequence[str], reported: str | None) -> str | None:
        """For a path that a log says starts in one of `folders`, which may be another machine's."""
        path = (reported or "").strip().replace("\\", "/")
        if not (folders and path) or is_absolute(path) or _FILE_SCHEME.match(path):
            return self.file(path)
        files = [*(self.file(f"{folder}/{path}") for folder in folders), self.file(path)]
        return next((file for file in files if file and self.tree.has(file)), files[0])

    def files_named(self, name: str) -> Sequence[str]:
        return paths.files_named(self.tree, name)

    def place(
        self,
        file: str | None,
        line: object = None,
        column: object = None,
        end_line: object = None,
        end_column: object = None,
        unit: Unit = "code points",
    ) -> Place:
        """Positions count from 1; one that makes no sense is dropped. `file` comes from `self.file`."""
        if file is None:
            return {}
        first, last = as_position(line), as_position(end_line)
        if first is None:
            return {"file": file}
        start, end = as_position(column), as_position(end_column)
        if last is not None and last <= first:
            end, last = (end if last == first else None), None
        if last is None and start and end and end < start:
            end = None
        lines = self.tree.lines(file)
        text = lines[first - 1] if first <= len(lines) else ""
        if unit != "code points" and (last or not text.isascii() or unit in ("tab stops", "screen")):
            start = _in_code_points(text, start, unit)
            end = _in_code_points(lines[last - 1] if last and last <= len(lines) else text, end, unit)
        code = code_of(text) or None
        return {
            "file": file,
            "line": first,
            "column": start,
            "end_line": last,
            "end_column": end,
            "code": code,
        }

    def offsets(self, file: str | None, start: object, end: object, unit: ColumnUnit) -> Place:
        """The place between two offsets counted from 0; file level if the file is not at hand."""
        if file is None or type(start) is not int or type(end) is not int:
            return self.place(file)
        starts = self.tree.line_starts(file, unit)
        if not starts or not 0 <= start <= end:
            return self.place(file)
        first, last = bisect_right(starts, start) or 1, bisect_right(starts, end) or 1
        return self.place(
            file, first, max(start - starts[first - 1], 0) + 1, last, max(end - starts[last - 1], 0) + 1, unit
        )

    def edit(self, place: Place, text: object) -> Edit | None:
        location = location_of(place)
        if location is None or location.line is None or not isinstance(text, str):
            return None
        return self.with_before(Edit(location, text))

    def with_before(self, edit: Edit) -> Edit:
        return replace(edit, before=lines_under(edit.location, self.tree.lines(edit.location.file)))


def location_of(place: Place, message: str | None = None) -> Location | None:
    if "file" not in place:
        return None
    line, column = place.get("line"), place.get("column")
    return Location(place["file"], line, column, place.get("end_line"), place.get("end_column"), message)


def _in_code_points(line: str, column: int | None, unit: Unit) -> int | None:
    if column is None or (line.isascii() and (unit not in ("tab stops", "screen") or "\t" not in line)):
        return column
    return None if unit == "unknown" else bisect_right(_character_starts(line, unit), column - 1)


@lru_cache(maxsize=16)  # A minified file has thousands of findings on one line.
def _character_starts(line: str, unit: ColumnUnit | Literal["tab stops", "screen"]) -> list[int]:
    starts = [0]
    for character in line:
        if unit != "tab stops" and unit != "screen":
            width = length_in(character, unit)
        elif character == "\t":
            width = _TAB - starts[-1] % _TAB
        elif unit == "screen":
            width = (
                2 if unicodedata.east_asian_width(character) in "WF" else not unicodedata.combining(character)
            )
        else:
            width = 1
        starts.append(starts[-1] + width)
    return starts
