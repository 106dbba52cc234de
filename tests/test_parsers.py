"""Seeded round trips through the parsers of chainage, class, time and numbers."""

from datetime import datetime, timedelta

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rockdash.classes import HYDROPOWER, hydropower_class, sub_grade
from rockdash.reading.numbers import decimal_mark, parse_chainage, parse_numbers
from rockdash.reading.times import parse_times


def cells(*texts):
    return pd.Series(texts, dtype="str")


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) if letter != " " else letter for letter in text)


@given(
    st.integers(0, 2_000_000_000),
    st.sampled_from(["K", "k", "DK", "DyK", "ZK ", ""]),
    st.sampled_from(".,"),
    st.booleans(),
)
def test_a_station_reads_as_its_metres(millimetres, prefix, mark, wide):
    text = f"{prefix}{millimetres // 10**6}+{millimetres % 10**6 / 1000:07.3f}".replace(".", mark)
    assert parse_chainage(cells(full_width(text) if wide else text), mark).tolist() == [millimetres / 1000]


def test_a_station_in_hundreds_is_not_taken_for_kilometres():
    assert parse_chainage(cells("12+34.5")).isna().all()


@given(
    st.integers(0, 4),
    st.integers(0, 4),
    st.sampled_from(["", "Class ", "rock class-"]),
    st.sampled_from(["", "a", "B", "类", "级", "偏差", " "]),
)
def test_a_class_reads_in_any_spelling(rank, style, prefix, suffix):
    spellings = [HYDROPOWER[rank], HYDROPOWER[rank].lower(), "ⅠⅡⅢⅣⅤ"[rank], str(rank + 1), full_width(HYDROPOWER[rank])]
    assert hydropower_class(prefix + spellings[style] + suffix) == HYDROPOWER[rank]
    assert sub_grade(prefix + spellings[style] + suffix) == {"a": -1, "B": 1, "偏差": 1}.get(suffix, 0)


@given(
    st.sampled_from([*HYDROPOWER, "3", "Ⅲ"]),
    st.sampled_from(["-", "/", "~", "～", " or ", "至", ","]),
    st.sampled_from([*HYDROPOWER, "4"]),
)
def test_two_classes_are_never_read_as_one(first, between, second):
    assert hydropower_class(first + between + second) is None


STYLES = {
    "%Y-%m-%d %H:%M:%S": "auto",
    "%Y/%m/%d %H:%M:%S": "auto",
    "%d.%m.%Y %H:%M:%S": "auto",
    "%d/%m/%Y %H:%M:%S": "day-first",
    "%m/%d/%y %I:%M:%S %p": "month-first",
    "%b %d, %Y %H:%M:%S": "auto",
    "epoch": "auto",
    "serial": "auto",
}


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(list(STYLES)),
    st.sampled_from([1, 31, 600]),
)
def test_a_time_reads_back_in_any_style(start, style, step):
    moments = [start.replace(microsecond=0) + timedelta(seconds=step * number) for number in range(20)]
    seconds = [(moment - datetime(1970, 1, 1)).total_seconds() for moment in moments]
    numbers = {"epoch": [f"{s * 1000:.0f}" for s in seconds], "serial": [f"{s / 86400 + 25569:.8f}" for s in seconds]}
    times = parse_times(
        cells(*numbers.get(style) or [moment.strftime(style) for moment in moments]), order=STYLES[style]
    )
    assert times.clock
    assert (times.values / 1e6).tolist() == seconds


def test_times_of_day_run_on_across_midnight():
    assert (parse_times(cells("23:59:59", "00:00:00", "00:00:01")).values / 1e6).tolist() == [86399, 86400, 86401]


@given(
    st.lists(st.integers(0, 10**9), min_size=1, max_size=8),
    st.sampled_from([("", "."), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
)
def test_numbers_read_with_any_grouping(hundredths, marks):
    text = cells(*(f"{value / 100:,.2f}".translate({44: marks[0], 46: marks[1]}) for value in hundredths))
    assert parse_numbers(text, decimal_mark([text], "\t")).tolist() == pytest.approx(
        [value / 100 for value in hundredths]
    )


@given(st.lists(st.text(max_size=12), min_size=1, max_size=5))
def test_any_text_gives_a_finite_value_or_none(texts):
    for values in (parse_numbers(cells(*texts)), parse_chainage(cells(*texts), ",")):
        assert len(values) == len(texts)
        assert (values.dropna().abs() < float("inf")).all()
