"""`mypy --output json`."""

from revsynth.converters import mypy_notes
from revsynth.converters.source import Source, has_records
from revsynth.locator import Locator
from revsynth.model import Run
from revsynth.values import Json, as_list, as_object, as_position, as_text


def detect(content: object) -> bool:
    return has_records(content, "file", "message", "hint", "severity")


def convert(content: object, source: Source) -> list[Run]:
    return mypy_notes.run_of(_message(as_object(item), source.locator) for item in as_list(content))


def _message(item: Json, locator: Locator) -> mypy_notes.Message:
    place = locator.place(
        locator.file(item.get("file")),
        item.get("line"),
        as_position(item.get("column"), first=0),
        item.get("end_line"),
        as_position(item.get("end_column"), first=0),
        mypy_notes.COLUMN_UNIT,
    )
    level, text = as_text(item.get("severity")) or "error", as_text(item.get("message")) or ""
    return mypy_notes.Message(level, text, as_text(item.get("code")), place, as_text(item.get("hint")))
