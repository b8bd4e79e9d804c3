"""From a reviewer's bytes to runs. Output that cannot be read is a failed run, never a clean one."""

import dataclasses
import re
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from revsynth.converters import envelopes, formats
from revsynth.converters.extract import Document, documents_in, whole_document
from revsynth.converters.source import Source, failed, troubled
from revsynth.errors import RevsynthError
from revsynth.files import decode
from revsynth.model import Run
from revsynth.values import as_object

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_CRASH = re.compile(
    r"^(?:Traceback \(most recent call last\)|(?:panic|fatal|fatal error|error):(?= )|Killed\b"
    r"|.{0,200}(?:Segmentation fault|command not found)).{0,200}",
    re.MULTILINE | re.IGNORECASE,
)
# What precedes JSON that a linter only quotes: indentation, the gutter of an excerpt, or a finding's place.
_QUOTING = re.compile(r"\s|\d+ *\||[^\s:]+:\d+(?::\d+)?: |[A-Z]+\d+ ")
_LOG_KEYS = {"time", "timestamp", "@timestamp", "ts"}
_MOST_ENVELOPES = 3


def read_output(data: bytes, source: Source, format_name: str | None = None) -> list[Run]:
    """At least one run. `format_name` overrides detection."""
    try:
        return _read(data, source, [format_name] if format_name else formats.FORMAT_NAMES)
    except RevsynthError as error:
        return [source.run("failed", str(error))]


def relabelled(run: Run, *, reviewer: str | None = None, engine: str | None = None) -> Run:
    names = {key: name for key, name in (("reviewer", reviewer), ("engine", engine)) if name}
    if not names:
        return run
    return replace(run, findings=tuple(replace(finding, **names) for finding in run.findings), **names)


def _read(data: bytes, source: Source, names: Sequence[str], depth: int = 0) -> list[Run]:
    whole = whole_document(data)
    if whole and (runs := _read_json([whole], source, names, depth)):
        return runs
    text = _COLOUR.sub("", decode(data)).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        if len(names) == 1 and names[0] in formats.LINE_FORMATS:
            return formats.load(names[0]).convert("", source)
        advice = "" if depth else " (if a linter's silence means clean, add --from INPUT=lines)"
        raise RevsynthError(f"the output is empty{advice}")
    if not whole and (runs := _read_text(text, source, names, depth)):
        return runs
    expected = f"not in the format {names[0]}" if len(names) == 1 else "in no known format"
    raise RevsynthError(f"the output is {expected}; it starts {' '.join(text[:2000].split())[:80]!r}")


def _read_text(text: str, source: Source, names: Sequence[str], depth: int) -> list[Run]:
    """A format with a header of its own; else JSON among other text; else one finding a line."""
    # Text copied from a web page has no-break spaces.
    plain = "\n".join(map(str.rstrip, text.replace("\xa0", " ").split("\n")))
    if headed := formats.detect(plain, names, formats.HEADED_FORMATS):
        return headed.convert(plain, source)
    by_line = formats.detect(plain, names, formats.PLAIN_FORMATS)
    documents = [] if formats.PLAIN_FORMATS.keys() >= {*names} else documents_in(text)
    if by_line:
        documents = [d for d in documents if (d.value or d.is_cut) and not _QUOTING.match(d.lead)]
    runs = _read_json(documents, source, names, depth)
    if by_line and not runs:
        runs = _failed(by_line.convert(plain, source), next((d.fault for d in documents if d.is_cut), None))
    if not runs and (fault := _fault_in(documents)):
        raise RevsynthError(fault)
    crash = _CRASH.search(text)
    return [troubled(run, crash and f"it printed {crash[0].strip()!r}") for run in runs]


def _read_json(documents: list[Document], source: Source, names: Sequence[str], depth: int) -> list[Run]:
    """Empty if there is nothing known in it. Findings that were whole before a fault are kept."""
    answer = envelopes.unwrap([each.value for each in documents]) if depth < _MOST_ENVELOPES else None
    runs = _read_answer(answer, source, names, depth) if answer else _read_reports(documents, source, names)
    return _failed(runs, _fault_in(documents))


def _fault_in(documents: list[Document]) -> str | None:
    """In the middle of a sentence, broken JSON is somebody's example."""
    return next((each.fault for each in documents if each.fault and (each.starts_line or each.is_cut)), None)


def _read_reports(documents: list[Document], source: Source, names: Sequence[str]) -> list[Run]:
    """Whole reports each by itself; the objects that are left over as one list of findings."""
    runs: list[Run] = []
    records = []
    for document in documents:
        value = document.value
        if value == []:
            continue
        if found := formats.detect(value, names, formats.JSON_FORMATS):
            runs += _failed(found.convert(value, source), document.fault)
        elif document.starts_line and not document.fault and _is_record(value):
            records.append(value)
    if records and (found := formats.detect(records, names, formats.JSON_FORMATS)):
        runs += found.convert(records, source)
    # `[]` says nothing of its format, and beside other JSON nothing at all.
    if documents and all(each.value == [] and not each.fault for each in documents):
        return [source.run("ok")] if formats.JSON_FORMATS.keys() & names else []
    return runs


def _is_record(value: object) -> bool:
    keys = as_object(value).keys()
    return bool(keys) and not (keys & _LOG_KEYS and "line" not in keys)


def _read_answer(answer: envelopes.Answer, source: Source, names: Sequence[str], depth: int) -> list[Run]:
    source = dataclasses.replace(source, envelope=answer.engine)
    content = "" if answer.content is None else answer.content
    data = content.encode() if isinstance(content, str) else msgspec.json.encode(content)
    # A model's prose may mention `file:line:` without being a linter's list.
    inner = [name for name in names if name not in formats.PLAIN_FORMATS] or names
    try:
        return _failed(_read(data, source, inner, depth + 1), answer.error)
    except RevsynthError as error:
        return [source.run("failed", answer.error or str(error))]


def _failed(runs: list[Run], reason: str | None) -> list[Run]:
    return [failed(run, reason) for run in runs]
