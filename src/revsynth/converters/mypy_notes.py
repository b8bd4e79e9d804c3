"""What mypy's text and JSON output share: a note belongs to the error before it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from revsynth.converters.source import linter_run
from revsynth.locator import Place, Unit, location_of
from revsynth.model import Finding, Run

# Its old parser counts bytes; its native one gives columns that fit no unit.
COLUMN_UNIT: Unit = "unknown"

# Other notes only add detail, such as the type that was found.
_ADVISES = re.compile(r"\b(?:consider|did you mean|hint|perhaps|maybe|try|use|you can)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Message:
    level: str
    text: str
    code: str | None
    place: Place
    hint: str | None = None


def run_of(messages: Iterable[Message], trouble: str | None = None) -> list[Run]:
    groups: list[list[Message]] = []
    for message in messages:
        if message.level == "note" and groups and _continues(groups[-1][0], message):
            groups[-1].append(message)
        else:
            groups.append([message])
    return linter_run("mypy", (_finding(*group) for group in groups), trouble)


def _continues(first: Message, note: Message) -> bool:
    """A note elsewhere with a code of its own, or a `reveal_type` answer, stands alone."""
    if _same_line(first, note):
        return True
    return first.level != "note" and note.code in (None, "misc") and not note.text.startswith("Revealed ")


def _same_line(one: Message, other: Message) -> bool:
    return all(one.place.get(key) == other.place.get(key) for key in ("file", "line"))


def _finding(first: Message, *notes: Message) -> Finding:
    remarks = "\n".join(filter(None, [first.hint, *(note.text for note in notes if _same_line(first, note))]))
    is_advice = bool(_ADVISES.search(remarks))
    related = (location_of(note.place, note.text) for note in notes if not _same_line(first, note))
    finding = Finding(
        "mypy",
        "mypy",
        first.text if is_advice or not remarks else f"{first.text}\n{remarks}",
        tool="mypy",
        rule=first.code,
        advice=remarks if is_advice else None,
        help_url=first.code and f"https://mypy.readthedocs.io/en/stable/_refs.html#code-{first.code}",
        related=tuple(filter(None, related)),
        **first.place,
    )
    return finding if first.level != "note" else replace(finding, severity="low", rule="note", help_url=None)
