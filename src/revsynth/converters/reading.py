"""From a reviewer's bytes to runs. Output that cannot be read is a failed run, never a clean one."""

import dataclasses
import re
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from revsynth.converters import envelopes, formats
from revsynth.converters.extract import Document, documents_in, whole_document
from revsynth.converters.source import Source
from revsynth.errors import RevsynthError
from revsynth.files import decode
from revsynth.model import Run
from revsynth.values import as_object

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_PROSE_FORMATS = ("codex-prose", "pr-agent-yaml")
_ENVELOPE_DEPTH = 3


def read_output(data: bytes, source: Source, format_name: str | None = None) -> list[Run]:
    """At least one run. `format_name` overrides detection."""
    try:
        return _read(
            data, source, [format_name] if format_name else [*formats.JSON_FORMATS, *formats.TEXT_FORMATS]
        )
    except RevsynthError as error:
        return [source.run("failed", str(error))]


def relabelled(run: Run, *, reviewer: str | None = None, engine: str | None = None) -> Run:
    names = {key: name for key, name in (("reviewer", reviewer), ("engine", engine)) if name}
    if not names:
        return run
    return replace(run, findings=tuple(replace(finding, **names) for finding in run.findings), **names)


def _read(data: bytes, source: Source, names: Sequence[str], depth: int = 0) -> list[Run]:
    whole = whole_document(data)
    text = "" if whole else _COLOUR.sub("", decode(data)).lstrip("\ufeff")
    is_line_format = len(names) == 1 and names[0] in formats.LINE_FORMATS
    if not whole and not text.strip():
        if is_line_format:
            return formats.load(names[0]).convert(text if names[0] in formats.TEXT_FORMATS else [], source)
        raise RevsynthError(
            "the output is empty" + ("" if depth else " (for a silent linter, use --from lines)")
        )

    if len(names) == 1 and names[0] in formats.LIST_FORMATS and whole and whole.value == []:
        return formats.load(names[0]).convert([], source)

    json_names = [name for name in names if name not in formats.TEXT_FORMATS]
    documents = [whole] if whole else documents_in(text) if json_names else []
    has_own_line = [document for document in documents if document.starts_line]
    text_format = (
        formats.detect(text, (name for name in names if name in formats.TEXT_FORMATS)) if text else None
    )
    # JSON in the middle of a linter's line is part of a message.
    if text_format and not _holds_findings(documents, json_names, has_own_line):
        return text_format.convert(text, source)

    answer = envelopes.unwrap([document.value for document in documents]) if depth < _ENVELOPE_DEPTH else None
    if answer:
        return _read_answer(answer, source, names, depth)
    runs, fault = _read_documents(documents, source, json_names)
    if runs:
        return _failed(runs, fault)
    raise RevsynthError(fault or _why_unreadable(text, documents, names))


def _holds_findings(documents: list[Document], names: Sequence[str], has_own_line: list[Document]) -> bool:
    values = [document.value for document in has_own_line if document.value]
    reports = [
        document.value for document in documents if as_object(document.value).keys() & {"findings", "runs"}
    ]
    if not values and not reports:
        return False
    return bool(envelopes.unwrap(values)) or any(
        formats.detect(each, names) for each in (*reports, *values, values)
    )


def _read_documents(
    documents: list[Document], source: Source, names: Sequence[str]
) -> tuple[list[Run], str | None]:
    """Whole reports each by itself; what is left over as one list of records."""
    runs: list[Run] = []
    records, faults = [], []
    for document in documents:
        if document.fault and document.starts_line:
            faults.append(document.fault)
        if document.value == [] and (runs or document.fault or len(documents) > 1):
            continue
        if found := formats.detect(document.value, names):
            runs += _failed(found.convert(document.value, source), document.fault)
        elif type(document.value) is dict and document.starts_line and not document.fault:
            records.append(document.value)
    if records and (found := formats.detect(records, names)):
        runs += found.convert(records, source)
    return runs, next(iter(faults), None)


def _read_answer(answer: envelopes.Answer, source: Source, names: Sequence[str], depth: int) -> list[Run]:
    source = dataclasses.replace(source, envelope=answer.engine)
    content = answer.content or ""
    data = content.encode() if isinstance(content, str) else msgspec.json.encode(content)
    # A model's prose may mention `file:line:` without being a linter's list.
    inner = names if len(names) == 1 else [*formats.JSON_FORMATS, *_PROSE_FORMATS]
    try:
        return _failed(_read(data, source, inner, depth + 1), answer.error)
    except RevsynthError as error:
        return [source.run("failed", answer.error or str(error))]


def _failed(runs: list[Run], reason: str | None) -> list[Run]:
    """Findings that were whole before the trouble are kept."""
    return [replace(run, status="failed", reason=reason) for run in runs] if reason else runs


def _why_unreadable(text: str, documents: list[Document], names: Sequence[str]) -> str:
    expected = f"not in the format {names[0]}" if len(names) == 1 else "in no known format"
    if faults := [document.fault for document in documents if document.fault]:
        return faults[0]
    if text.strip():
        return f"the output is {expected}; it starts {text.strip()[:80]!r}"
    return f"its JSON is {expected}"
