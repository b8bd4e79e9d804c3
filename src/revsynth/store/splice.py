"""Read and replace some files' entries in `findings.sarif`, without parsing the others.

The entries of one source file lie together, and `findings.index` says where. The index only saves time:
if it is missing, or was made for another version of the SARIF file, that file is read whole.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.model import Issue, Review
from revsynth.sarif import own
from revsynth.source.snippets import MASK
from revsynth.system.files import write_atomically
from revsynth.system.values import Json

# Entries about no file are kept under this name.
NO_FILE = ""

_SEPARATOR = b",\n"
_CHUNK = 2**18

# A span is the start and the end of some bytes in the stored file.
_Span = tuple[int, int]
# A piece of the next version is new bytes, or a span of the present version.
_Piece = bytes | _Span


class Summary(Struct, frozen=True, array_like=True, gc=False):
    """What is known of a source file's entries without reading them."""

    reviewers: tuple[str, ...]
    rules: tuple[str, ...]
    has_masks: bool


class Block(Struct, frozen=True, array_like=True, gc=False):
    """The entries of one source file."""

    shown: _Span
    hidden: _Span
    summary: Summary


class _Index(Struct, frozen=True):
    version: Literal[1]
    # These are the size and the modification time of the SARIF file that it describes.
    stamp: tuple[int, int]
    # These are the parts of the log before, between and after its two lists of entries.
    frame: tuple[_Span, _Span, _Span]
    blocks: dict[str, Block]


class _Entries(Struct, frozen=True):
    """A block as it will be written."""

    shown: _Piece
    hidden: _Piece
    summary: Summary


class IndexedLog:
    """The stored file. Whoever uses it must hold the folder's lock."""

    def __init__(self, path: Path) -> None:
        self._path, self._index = path, None
        with suppress(OSError, ValueError):
            index = json.decode(self._index_path.read_bytes(), type=_Index)
            self._index = index if index.stamp == self._stamp() else None

    @property
    def blocks(self) -> dict[str, Block] | None:
        """None if there is no index that fits."""
        return self._index.blocks if self._index else None

    def read(self, files: Iterable[str]) -> bytes:
        """A log with only those files' entries. Without an index it has them all."""
        if self._index is None:
            return b"".join(self._chunks([(0, self._stamp()[0])]))
        blocks = [self._index.blocks[file] for file in sorted(files)]
        shown, hidden = (block.shown for block in blocks), (block.hidden for block in blocks)
        return b"".join(self._chunks(_laid_out(self._index.frame, shown, hidden)))

    def write(self, review: Review, log: bytes, kept: Collection[str]) -> None:
        """`log` is the SARIF of `review`. Of what is stored, the entries of the `kept` files stay."""
        old = self.blocks or {}
        parsed = own.read_log(log)
        [run] = parsed.runs or []
        fresh = _by_file(review, run)
        frame = _frame(parsed, self._rules_for(kept))
        if self._holds(frame, fresh, kept):
            return
        entries: dict[str, _Entries | Block] = dict(
            sorted(({file: old[file] for file in kept} | fresh).items())
        )
        shown, hidden = [each.shown for each in entries.values()], [each.hidden for each in entries.values()]
        write_atomically(self._path, self._chunks(_laid_out(frame, shown, hidden)), sync=False)

        shown_spans, middle = _spans(shown, len(frame[0]))
        hidden_spans, tail = _spans(hidden, middle + len(frame[1]))
        blocks = {
            file: Block(shown_span, hidden_span, each.summary)
            for (file, each), shown_span, hidden_span in zip(
                entries.items(), shown_spans, hidden_spans, strict=True
            )
        }
        frame_spans = ((0, len(frame[0])), (middle, middle + len(frame[1])), (tail, tail + len(frame[2])))
        self._index = _Index(1, self._stamp(), frame_spans, blocks)
        write_atomically(self._index_path, json.encode(self._index), sync=False)

    @property
    def _index_path(self) -> Path:
        return self._path.with_suffix(".index")

    def _stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def _rules_for(self, files: Collection[str]) -> Json:
        if self._index is None or not files:
            return {}
        [run] = own.read_log(self.read([])).runs or []
        used = {rule for file in files for rule in self._index.blocks[file].summary.rules}
        return {name: rule for name, rule in _rules_of(run).items() if name in used}

    def _holds(self, frame: Sequence[bytes], fresh: dict[str, _Entries], kept: Collection[str]) -> bool:
        """Whether all this is stored already. Most edits change no finding, and then nothing is written."""
        if not kept or self._index is None or self._index.blocks.keys() != {*kept, *fresh}:
            return False
        entries = [fresh[file] for file in sorted(fresh)]
        pieces = _laid_out(frame, (each.shown for each in entries), (each.hidden for each in entries))
        return self.read(fresh) == b"".join(self._chunks(pieces))

    def _chunks(self, pieces: Sequence[_Piece]) -> Iterator[bytes]:
        """The stored file is closed before the last chunk is out, since Windows cannot replace an open one."""
        if all(isinstance(piece, bytes) for piece in pieces):
            yield from (piece for piece in pieces if isinstance(piece, bytes))
            return
        try:
            with self._path.open("rb", buffering=0) as stored:
                for piece in pieces:
                    if isinstance(piece, bytes):
                        yield piece
                        continue
                    stored.seek(piece[0])
                    yield from (stored.read(min(_CHUNK, piece[1] - at)) for at in range(*piece, _CHUNK))
        except OSError as error:
            raise RevsynthError(f"cannot read {self._path}: {error.strerror}") from error


def _by_file(review: Review, run: own.OwnRun) -> dict[str, _Entries]:
    shown, hidden = _grouped(review.issues, run.results or []), _grouped(review.hidden, run.bag.hidden or [])
    reviewers: dict[str, set[str]] = defaultdict(set)
    for finding in review.findings():
        reviewers[finding.file or NO_FILE].add(finding.reviewer)
    entries = {}
    for file, names in reviewers.items():
        lists = _SEPARATOR.join(shown[file]), _SEPARATOR.join(hidden[file])
        rules = {own.read_rule(result).rule_id for result in shown[file]}
        has_masks = any(MASK.encode() in each for each in lists)
        entries[file] = _Entries(*lists, Summary(tuple(sorted(names)), tuple(sorted(rules)), has_masks))
    return entries


def _grouped(issues: Sequence[Issue], entries: Sequence[Raw]) -> dict[str, list[Raw]]:
    by_file = defaultdict(list)
    for issue, entry in zip(issues, entries, strict=True):
        by_file[issue.file or NO_FILE].append(entry)
    return by_file


def _rules_of(run: own.OwnRun) -> Json:
    return {rule["id"]: rule for rule in run.driver.get("rules", ())}


def _frame(log: own.OwnLog, kept_rules: Json) -> list[bytes]:
    """The log around its two lists of entries."""
    [run] = log.runs or []
    gap = b"\0"  # JSON never holds this byte.
    rules = [rule for _, rule in sorted((_rules_of(run) | kept_rules).items())]
    emptied = replace(
        run,
        tool=run.tool | {"driver": run.driver | {"rules": rules}},
        results=[Raw(b"\n" + gap)],
        properties=replace(run.properties, revsynth=replace(run.bag, hidden=[Raw(gap)])),
    )
    return (json.encode(replace(log, runs=[emptied])) + b"\n").split(gap)


def _laid_out(frame: Sequence[_Piece], shown: Iterable[_Piece], hidden: Iterable[_Piece]) -> list[_Piece]:
    return [frame[0], *_listed(shown), frame[1], *_listed(hidden), frame[2]]


def _listed(pieces: Iterable[_Piece]) -> list[_Piece]:
    """The pieces with separators. Spans that are neighbours become one, which is quicker to copy."""
    listed: list[_Piece] = []
    for piece in filter(_length, pieces):
        last = listed[-1] if listed else b""
        if isinstance(last, tuple) and isinstance(piece, tuple) and last[1] + len(_SEPARATOR) == piece[0]:
            listed[-1] = (last[0], piece[1])
        else:
            listed += [_SEPARATOR, piece] if listed else [piece]
    return listed


def _spans(pieces: Iterable[_Piece], start: int) -> tuple[list[_Span], int]:
    """Where each piece lies in a list that begins at `start`, and where that list ends."""
    spans, end = [], start
    for length in map(_length, pieces):
        end += len(_SEPARATOR) if length and end > start else 0
        spans.append((end, end + length))
        end += length
    return spans, end


def _length(piece: _Piece) -> int:
    return len(piece) if isinstance(piece, bytes) else piece[1] - piece[0]
