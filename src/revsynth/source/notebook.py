"""The code of a Jupyter notebook as one text, so that a finding can be followed from cell to cell."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, chain

import msgspec

from revsynth.model import Finding
from revsynth.source.edits import split_lines


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] = ""


class _File(msgspec.Struct):
    cells: list[_Cell]


class Notebook:
    def __init__(self, cells: Iterable[Sequence[str]]) -> None:
        """A cell that is not code counts, but has no lines."""
        cells = list(cells)
        self.lines = list(chain.from_iterable(cells))
        self._starts = list(accumulate(map(len, cells), initial=0))

    @classmethod
    def parse(cls, lines: Sequence[str]) -> "Notebook":
        """A file that is no notebook has no cells."""
        with suppress(msgspec.DecodeError, RecursionError):
            cells = msgspec.json.decode("\n".join(lines), type=_File).cells
            return cls(
                split_lines("".join(cell.source)) if cell.cell_type == "code" else () for cell in cells
            )
        return cls([])

    def line_of(self, finding: Finding) -> int | None:
        """The finding's line in `lines`, if it names a cell of this notebook."""
        if finding.cell is None or finding.cell >= len(self._starts):
            return None
        return self._starts[finding.cell - 1] + (finding.cell_line or 1)

    def cell_at(self, line: int) -> tuple[int, int]:
        """The cell that holds a line of `lines`, and the line within it. All count from 1."""
        cell = max(min(bisect_right(self._starts, line - 1), len(self._starts) - 1), 1)
        return cell, line - self._starts[cell - 1]


def is_notebook(file: str) -> bool:
    return file.endswith(".ipynb")
