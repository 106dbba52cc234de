"""A file of any format as a header and cells of text, and finding that header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from rockdash.errors import RockdashError, refusal
from rockdash.findings import Finding
from rockdash.reading.headers import is_unit, recognise

MAX_COLUMNS = 5000
TOP_ROWS = 40  # the header is among these
SAMPLE_BYTES = 2**18
_HEADER_ROWS = 8  # under the names, which may hold units and tags
_FIGURE = re.compile(r"^[-−+\s\'(]*[.,]?\d|\d[+＋]\d|^[A-Z][a-z]{2,8}\.? \d")
_NUMERIC = re.compile(r"[-+\d\s.,:/eET]*")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Cells:
    """Some columns as text, indexed by their row number in the file."""

    text: pd.DataFrame
    left_out: dict[str, list[int]]  # row numbers by the kind of reason


@dataclass(frozen=True)
class Sheet:
    """An opened file. Only the columns that are asked for get read."""

    name: str
    header: list[str]  # distinct; a units row is folded in, as "name [unit]"
    top: Rows  # the first rows under the header
    separator: str  # empty where the file stores numbers as numbers
    read: Callable[[list[int]], Cells]
    notes: tuple[Finding, ...] = ()

    def preview(self) -> pd.DataFrame:
        return pd.DataFrame([pad(row, len(self.header)) for row in self.top], columns=self.header)


def damaged(name: str, error: Exception) -> RockdashError:
    return refusal("damaged", file=name, reason=str(error)[:150])


def pad(row: Sequence[str], width: int) -> list[str]:
    return [*row[:width], *[""] * (width - len(row))]


def _header_score(row: Sequence[str]) -> tuple[int, int]:
    if _NUMERIC.fullmatch("".join(row)):
        return 0, 0
    words = {cell for cell in row[: MAX_COLUMNS + 1] if not _NUMERIC.fullmatch(cell)}
    known = {channel for cell in words if len(cell) < 200 for channel in recognise(cell)}
    return (len(known) if len(known) > 1 else 0), len(words)


def best_score(rows: Rows) -> tuple[int, int]:
    return max(map(_header_score, rows[:TOP_ROWS]), default=(0, 0))


def _has_figures(row: Sequence[str]) -> bool:
    return any(_FIGURE.search(cell) for cell in row if "/m" not in cell)


def _units_row(rows: Rows, header: int) -> int | None:
    """The row of units, if there is one just under the names, a little further down, or above them."""
    for row in (*range(header + 1, header + 1 + _HEADER_ROWS), *range(header - 1, header - 4, -1)):
        if 0 <= row < len(rows) and not _has_figures(rows[row]) and sum(map(is_unit, rows[row])) > (row != header + 1):
            return row
    return None


def find_header(name: str, rows: Rows) -> tuple[list[str], int]:
    """The column names, and the index of the first row under them and their units."""
    scores = [_header_score(row) for row in rows[:TOP_ROWS]] or [(0, 0)]
    at = scores.index(max(scores))
    if scores[at][1] == 0 or 2 * scores[at][1] < len({cell for cell in rows[at] if cell.strip()}):
        check_width(name, len(rows[at]) if rows else 0)
        raise refusal("no_header", file=name)
    names = [" ".join(cell.split()) for cell in rows[at]]
    check_width(name, len(names))
    if (row := _units_row(rows, at)) is not None:
        units = [cell.strip(" []()") for cell in pad(rows[row], len(names))]
        names = [f"{text} [{unit}]" if unit else text for text, unit in zip(names, units, strict=True)]
        at = max(at, row)
    # Loggers also write rows of tags, types and addresses there.
    below = [_has_figures(row) for row in rows[at + 1 : at + 1 + _HEADER_ROWS]]
    at += below.index(True) if any(below) else 0
    seen: Counter[str] = Counter()
    header = []
    for number, text in enumerate(names, start=1):
        seen[text] += 1
        header.append(f"Column {number}" if not text else text if seen[text] == 1 else f"{text} #{seen[text]}")
    return header, at + 1


def check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise refusal("too_many_columns", file=name, limit=MAX_COLUMNS)
