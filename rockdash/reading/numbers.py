"""Numbers and chainages from text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

SENTINELS = (-999, -9999, -99999, -999.9, -9999.9, -999.25, -999.99)
_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_STATION = r"^(?:[A-Za-z]{1,5}\.?|左|右|桩号)?(-?)(\d+)\+(\d{1,3})(?:[.,](\d+))?m?$"
_BLANK = ("", "-", "--", "—", "/", "?", "na", "n/a", "#n/a", "nan", "null", "none")


def is_blank(text: pd.Series) -> pd.Series:
    """Cells that say "no value"."""
    return text.str.strip().str.lower().isin(_BLANK)


def _tidy(text: pd.Series) -> pd.Series:
    return text.str.normalize("NFKC").str.replace("−", "-").str.replace(r"[\s'’]", "", regex=True)


def _grouped(mark: str) -> str:
    return rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+"


def _has_comma(text: pd.Series) -> bool:
    """Looks at all cells' bytes at once. Those may include rows that were left out, which only costs time."""
    return any(
        b"," in (chunk.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
        for chunk in pa.chunked_array(pa.array(text)).chunks
    )


def decimal_mark(columns: Iterable[pd.Series], separator: str) -> str | None:
    """The decimal mark of a file, from values that can be read only one way; None if it cannot be told."""
    columns = list(columns)
    if not separator or not any(_has_comma(column) for column in columns):
        return "."
    text = _tidy(pd.concat(columns).drop_duplicates())
    votes = {
        mark: (
            text.str.fullmatch(rf"(?:[-+]?\d*|{_grouped(other)})[{mark}]\d+(?:[eE][-+]?\d+)?")
            & ~text.str.fullmatch(_grouped(mark))
        ).sum()
        for mark, other in (".,", ",.")
    }
    if any(votes.values()) or not text.str.fullmatch(_grouped(",")).any():
        return max(votes, key=votes.__getitem__)
    return {";": ",", ",": "."}.get(separator)


def parse_numbers(text: pd.Series, decimal: str = ".") -> pd.Series:
    """Floats, with NaN for whatever is not a finite number or is a logger's code for "no value"."""
    try:
        values = _cast(text) if decimal == "." else _parse_written(text, decimal)
    except pa.ArrowInvalid:  # blanks or words among the numbers
        values = _parse_written(text, decimal)
    numbers = values.to_numpy()
    if np.isfinite(numbers).all() and not (numbers <= max(SENTINELS)).any():
        return values
    return values.where(np.isfinite(values) & ~values.isin(SENTINELS))


def _cast(text: pd.Series) -> pd.Series:
    return pd.Series(pa.array(text).cast(pa.float64()).to_numpy(zero_copy_only=False), index=text.index)


def _parse_written(text: pd.Series, decimal: str) -> pd.Series:
    codes, distinct = text.factorize()
    tidy = _tidy(pd.Series(distinct))
    thousands = "," if decimal == "." else "."
    grouped = tidy.str.fullmatch(rf"{_grouped(thousands)}(?:[{decimal}]\d*)?")
    tidy = tidy.mask(grouped, tidy.str.replace(thousands, "")).str.replace(",", ".")
    return _cast(tidy.where(tidy.str.fullmatch(_PLAIN))).iloc[codes].set_axis(text.index)


def parse_chainage(text: pd.Series, decimal: str = ".", scale: float = 1.0) -> pd.Series:
    """Chainage in metres, from numbers (times `scale`) or from stations such as K12+345.6.

    >>> parse_chainage(pd.Series(["71476", "DyK1015+392", "Ｋ１２＋３４５．６"])).tolist()
    [71476.0, 1015392.0, 12345.6]
    """
    metres = parse_numbers(text, decimal) * scale
    if (unread := metres.isna()).any():
        codes, distinct = text[unread].factorize()
        tidy = _tidy(pd.Series(distinct))
        sign, kilometres, rest, fraction = (part for _, part in tidy.str.extract(_STATION).items())
        # Stations in hundreds (12+34.5) are feet or metres by local custom, so only kilometres are read.
        sure = (rest.str.len() == 3) | tidy.str.contains("[Kk]")
        station = _cast((sign + kilometres + rest.str.zfill(3) + "." + fraction.fillna("0")).where(sure))
        with_unit = parse_numbers(tidy.str.removesuffix("m"), decimal).where(tidy.str.endswith("m"))
        metres[unread] = station.fillna(with_unit).to_numpy()[codes]
    return metres
