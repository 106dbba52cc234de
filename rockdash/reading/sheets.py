"""A file of any supported format as a header and cells of text."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

import charset_normalizer
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import python_calamine

from rockdash.errors import RockdashError
from rockdash.reading.headers import is_unit, recognise
from rockdash.reading.sources import MAX_BYTES, Content

MAX_COLUMNS = 5000
MAX_ROWS = 50_000_000
MAX_WORKBOOK_CELLS = 30_000_000  # a day of 199 columns at 1 Hz has 17 million
_TOP_ROWS = 40  # the header is among these
_SMALL_FILE = 2**24  # bytes; a larger file shows its encoding in its first _SAMPLE bytes
_SAMPLE = 2**18
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_NUMERIC = re.compile(r"[-+\d\s.,:/eET]*")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Cells:
    """Some columns as text, indexed by their row number in the file."""

    text: pd.DataFrame
    left_out: dict[str, list[int]]  # row numbers by reason


@dataclass(frozen=True)
class Sheet:
    """An opened file. Only the columns that are asked for get read."""

    name: str
    header: list[str]  # distinct; a units row is folded in, as "name [unit]"
    top: Rows  # the first rows under the header
    separator: str  # empty where the file stores numbers as numbers
    read: Callable[[list[int]], Cells]
    notes: tuple[str, ...] = ()

    def preview(self) -> pd.DataFrame:
        return pd.DataFrame([_padded(row, len(self.header)) for row in self.top], columns=self.header)


def open_sheet(name: str, content: Content) -> Sheet:
    """Open delimited text, a workbook or Parquet, told apart by content."""
    data = content.part(0, _SAMPLE)
    if not data or data.isspace():
        raise RockdashError(f"{name} is empty. Export it again.")
    try:
        if data.startswith(b"PAR1"):
            return _open_parquet(name, content)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _open_workbook(name, content.part())
        return _open_text(name, content)
    except (
        pa.ArrowException,
        python_calamine.CalamineError,
        csv.Error,
        OSError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> RockdashError:
    return RockdashError(f"{name} is damaged or is not a table ({str(error)[:150]}). Export it again as CSV.")


def _padded(row: Sequence[str], width: int) -> list[str]:
    return [*row[:width], *[""] * (width - len(row))]


def _header_score(row: Sequence[str]) -> tuple[int, int]:
    words = {cell for cell in row[: MAX_COLUMNS + 1] if not _NUMERIC.fullmatch(cell)}
    known = {channel for cell in words if len(cell) < 200 for channel in recognise(cell)}
    return (len(known) if len(known) > 1 else 0), len(words)


def _best_score(rows: Rows) -> tuple[int, int]:
    return max(map(_header_score, rows[:_TOP_ROWS]), default=(0, 0))


def _find_header(name: str, rows: Rows) -> tuple[list[str], int]:
    """The column names, and the index of the first row under them and their units."""
    scores = [_header_score(row) for row in rows[:_TOP_ROWS]] or [(0, 0)]
    at = scores.index(max(scores))
    if scores[at][1] == 0 or 2 * scores[at][1] < len({cell for cell in rows[at] if cell.strip()}):
        _check_width(name, len(rows[at]) if rows else 0)
        raise RockdashError(f"{name} has no row of column names. Add one above the data.")
    names = [" ".join(cell.split()) for cell in rows[at]]
    _check_width(name, len(names))
    below = _padded(rows[at + 1] if at + 1 < len(rows) else [], len(names))
    if any(map(is_unit, below)) and not any(cell.strip()[:1].isdigit() for cell in below if "/m" not in cell):
        units = [cell.strip(" []()") for cell in below]
        names = [f"{text} [{unit}]" if unit else text for text, unit in zip(names, units, strict=True)]
        at += 1
    seen: Counter[str] = Counter()
    header = []
    for number, text in enumerate(names, start=1):
        seen[text] += 1
        header.append(f"Column {number}" if not text else text if seen[text] == 1 else f"{text} #{seen[text]}")
    return header, at + 1


def _check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise RockdashError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns. Export fewer.")


def _open_text(name: str, content: Content) -> Sheet:
    sample = content.part() if content.size <= _SMALL_FILE else content.part(0, _SAMPLE).rpartition(b"\n")[0]
    readings = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1)
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)  # valid UTF-8 is no accident
    if decoded is None or "\0" in (start := str(decoded)[:_SAMPLE]):
        raise RockdashError(f"{name} is not a text table. Export it again as CSV (UTF-8) or XLSX.")
    lines = list(islice(io.StringIO(start, newline=None), _TOP_ROWS))
    _check_width(name, max(map(lines[0].count, ",;\t|"), default=0) if lines else 0)
    # Line by line, so that a stray quote in a title cannot swallow the header.
    splits = {mark: [next(csv.reader([line], delimiter=mark)) for line in lines] for mark in ",;\t|"}
    separator = max(splits, key=lambda mark: _best_score(splits[mark]))
    rows = splits[separator]
    header, first = _find_header(name, rows)
    top = [row for row in rows[first:] if any(row)]
    widths = Counter(len(row) for row in top if not any(row[len(header) :]))
    width = max([len(header), *(count for count, _ in widths.most_common(1))])

    def read(wanted: list[int]) -> Cells:
        try:
            return _read_delimited(content, decoded.encoding, separator, first, width, wanted)
        except (pa.ArrowException, UnicodeError, csv.Error) as error:
            raise _damaged(name, error) from None

    return Sheet(name, header, top, separator, read)


def _read_delimited(content: Content, encoding: str, separator: str, skip: int, width: int, wanted: list[int]) -> Cells:
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = row.text
        return "skip"

    names = [str(position) for position in wanted]
    text = pyarrow.csv.read_csv(
        content.file.get_stream(0, content.size),
        # Row numbers are only reported on one thread; files are read side by side instead.
        pyarrow.csv.ReadOptions(
            use_threads=False, skip_rows=skip, column_names=list(map(str, range(width))), encoding=encoding
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            ignore_empty_lines=False,
            newlines_in_values=content.size <= _SMALL_FILE,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(include_columns=names, column_types=dict.fromkeys(names, pa.string())),
    ).to_pandas()
    numbers = pd.RangeIndex(skip + 1, skip + 1 + len(text) + len(ragged))
    text = text.set_axis(wanted, axis=1).set_axis(numbers.difference(list(ragged)) if ragged else numbers)
    left_out: dict[str, list[int]] = {}
    padded, unfinished = {}, not content.part(content.size - 4).rstrip(b"\0").endswith((b"\n", b"\r"))
    for number, line in ragged.items():
        row = next(csv.reader([line], delimiter=separator))
        if any(cell.strip() for cell in row[width:]):
            left_out.setdefault("more cells than the header", []).append(number)
        elif number == numbers[-1] and len(row) < width and unfinished:
            left_out.setdefault("cut off", []).append(number)
        else:  # hand-made files often leave out their empty last cells
            padded[number] = [_padded(row, width)[position] for position in wanted]
    if wanted[-1] == width - 1 and unfinished and numbers[-1] in text.index and _shortened(text[wanted[-1]].tail(6)):
        text, left_out["cut off"] = text.iloc[:-1], [numbers[-1]]
    if padded:
        extra = pd.DataFrame.from_dict(padded, orient="index", columns=wanted, dtype="str")
        text = pd.concat([text, extra]).sort_index()
    return Cells(text, left_out)


def _shortened(cells: pd.Series) -> bool:
    """Whether the last of some numbers has lost its end, as in 15980, 16012, 160."""
    *before, last = cells.str.extract(r"^\s*-?([1-9]\d*)([.,]?)").fillna("").to_numpy().tolist()
    return len(before) > 2 and not last[1] and all(0 < len(last[0]) < len(whole) for whole, _ in before)


def _cell_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _check_workbook_size(name: str, data: bytes) -> None:
    """A tab is read as a full rectangle, so one stray cell far away could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise RockdashError(f"{name} unpacks to more than the limit of {MAX_BYTES // 2**20:,} MB. Save it as CSV.")
        for member in (member for member in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", member)):
            content = archive.read(member)
            letters = max(set(re.findall(rb' r="([A-Z]+)', content)), key=lambda text: (len(text), text), default=b"")
            columns = reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)
            _check_width(name, columns)
            if columns * max(map(int, re.findall(rb' r="(\d+)"', content)), default=0) > MAX_WORKBOOK_CELLS:
                raise RockdashError(
                    f"A tab of {name} spans more than the limit of {MAX_WORKBOOK_CELLS:,} cells. Delete stray cells "
                    "far "
                    "from the table, or save it as CSV."
                )


def _open_workbook(name: str, data: bytes) -> Sheet:
    if data.startswith(b"PK"):
        _check_workbook_size(name, data)
    book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    tabs = {title: _tab_rows(book.get_sheet_by_name(title, load_merged_cells=True)) for title in book.sheet_names}
    best = max(tabs, key=lambda title: _best_score(tabs[title]))
    header, first = _find_header(name, tabs[best])
    # A table that goes on over several tabs, such as one a day, is read as one.
    used = [
        title
        for title, rows in tabs.items()
        if _best_score(rows) == _best_score(tabs[best]) and _find_header(name, rows)[0] == header
    ]
    body = [row for title in used for row in tabs[title][_find_header(name, tabs[title])[1] :]]

    def read(wanted: list[int]) -> Cells:
        columns = {position: [row[position] for row in body] for position in wanted}
        return Cells(pd.DataFrame(columns, index=range(first + 1, first + 1 + len(body)), dtype="str"), {})

    unused = [title for title, rows in tabs.items() if rows and title not in used]
    notes = (f"Read from tab {', '.join(used)}; not from {', '.join(unused)}.",) if unused else ()
    return Sheet(name, header, body[:_TOP_ROWS], "", read, notes)


def _tab_rows(tab: python_calamine.CalamineSheet) -> list[list[str]]:
    rows = [list(map(_cell_text, row)) for row in tab.to_python(skip_empty_area=False)]
    # A cell merged downwards, such as one class over several intervals, holds for each of its rows.
    for (top, column), (bottom, _) in tab.merged_cell_ranges or []:
        if top < len(rows) and column < len(rows[top]) and not recognise(rows[top][column]):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    return rows


def _open_parquet(name: str, content: Content) -> Sheet:
    file = pyarrow.parquet.ParquetFile(content.file)
    header = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
    _check_width(name, len(header))
    if file.metadata.num_rows > MAX_ROWS:
        raise RockdashError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Export shorter periods.")

    def as_text(table: pa.Table) -> pd.DataFrame:
        text = table.cast(pa.schema([(column, pa.string()) for column in table.column_names]))
        return text.to_pandas(ignore_metadata=True).fillna("")

    def read(wanted: list[int]) -> Cells:
        try:
            text = as_text(file.read([header[position] for position in wanted]))
        except (pa.ArrowException, OSError) as error:
            raise _damaged(name, error) from None
        return Cells(text.set_axis(wanted, axis=1).set_axis(text.index + 1), {})

    batch = next(file.iter_batches(_TOP_ROWS, columns=header), None)
    top = as_text(pa.Table.from_batches([batch])).to_numpy().tolist() if batch else []
    return Sheet(name, header, top, "", read)
