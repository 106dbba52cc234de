"""Small pieces that several pages show."""

import base64
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from rockdash.channels import describe
from rockdash.escaping import csv_text, markdown
from rockdash.files import safe_name
from rockdash.language import tr
from rockdash.plots.tables import Columns, Table
from rockdash.progress import Progress
from rockdash.project import Project
from rockdash.ui import session

_save_file = st.components.v2.component(
    "rockdash_save_file",
    js="""export default function ({ data }) {
  if (window.rockdashSaved === data.id) return;
  window.rockdashSaved = data.id;
  const file = new Blob([Uint8Array.from(atob(data.content), (letter) => letter.charCodeAt(0))]);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: data.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}""",
)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar, and the function that moves it. The bar goes when the work is done."""
    slot, moved = st.empty(), 0.0

    def move(share: float, text: str) -> None:
        nonlocal moved
        if time.monotonic() - moved > 0.1:
            moved = time.monotonic()
            slot.progress(min(share, 1.0), markdown(text))

    yield move
    slot.empty()


def download_csv(label: str, table: pd.DataFrame, name: str, **options: Any) -> None:
    """A button that saves a table as CSV, with the byte order mark that Excel needs to read UTF-8."""
    project = session.current_project()
    prefix = "synthetic-" * bool(project and project.manifest.synthetic)
    st.download_button(
        label,
        lambda: csv_text(table).encode("utf-8-sig"),
        f"{prefix}{name}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def show_table(content: Table, name: str, **options: Any) -> Any:
    """A table with a CSV download. Returns its selection, if `options` allow one."""
    config = {title: st.column_config.NumberColumn(format=style) for title, style in content.formats.items()}
    with st.container(gap=None):
        result = st.dataframe(content.titled(), hide_index=True, column_config=config, placeholder="", **options)
        with st.container(horizontal=True, horizontal_alignment="right"):
            download_csv("CSV", content.with_units(), name, type="tertiary", size="small")
    return result


def table(data: pd.DataFrame, columns: Columns, name: str, **options: Any) -> Any:
    return show_table(Table(data, columns), name, **options)


def choice(label: str, titles: Mapping[Any, str], key: str, hidden: bool = False, **options: Any) -> Any:
    """One of a few things side by side, each under its title.

    The first is the default, unless `default` names another, or is None because the session holds the choice.
    Like every control it needs a key, or it would forget its value when the language changes its label.
    """
    options.setdefault("default", next(iter(titles)))
    options |= {"format_func": titles.__getitem__, "label_visibility": "collapsed" if hidden else "visible"}
    return st.segmented_control(label, list(titles), required=True, key=key, **options)


def select(label: str, titles: Mapping[Any, str], key: str, **options: Any) -> Any:
    """One of many things from a list. The first is the default, unless `default` names another or is None."""
    values = list(titles)
    default = options.pop("default", next(iter(values), None))
    index = None if default is None else values.index(default)
    return st.selectbox(label, values, index, titles.__getitem__, _resent(key, titles), **options)  # noqa: TID251


def select_some(label: str, titles: Mapping[Any, str], key: str, **options: Any) -> list[Any]:
    key = _resent(key, titles)
    return st.multiselect(label, list(titles), format_func=titles.__getitem__, key=key, **options)  # noqa: TID251


def _resent(key: str, titles: Mapping[Any, str]) -> str:
    """The browser knows a choice only by its title, so it is told again when the titles change."""
    state, shown = st.session_state, hash(tuple(titles.values()))
    if state.get(f"titles of {key}") != shown and key in state:
        state[key] = state[key]
    state[f"titles of {key}"] = shown
    return key


def labelled(names: Iterable[str]) -> dict[str, str]:
    """Channels or features with their titles."""
    return {name: describe(name).label for name in names}


def as_written(values: Iterable[Any]) -> dict[Any, str]:
    """Things that are their own titles."""
    return {value: str(value) for value in values}


def tabs(sections: Mapping[str, tuple[str, Callable[[], None]]], key: str) -> None:
    """Tabs, each with its title, of which only the open one is worked out."""
    state, titles = st.session_state, [title for title, _ in sections.values()]
    names = state.get(f"{key} names", {})  # by their titles, which change with the language
    wanted = state.pop(f"{key} wanted", None) or names.get(state.get(key))
    if wanted in sections and state.get(key) != sections[wanted][0]:
        state[key] = sections[wanted][0]
    state[f"{key} names"] = dict(zip(titles, sections, strict=True))
    for tab, (_, section) in zip(st.tabs(titles, key=key, on_change="rerun"), sections.values(), strict=True):
        if tab.open:
            with tab:
                section()


def open_tab(key: str, name: str) -> None:
    st.session_state[f"{key} wanted"] = name


def file_name(project: Project, words: list[str], suffix: str) -> str:
    """The name of a file that is made today."""
    title = safe_name(" ".join([*[tr("synthetic")] * project.manifest.synthetic, project.path.name]))
    return " ".join([title, *words, f"({date.today()}).{suffix}"])


def hand_over(content: bytes, name: str) -> None:
    """Make the browser save a file now.

    A download button's file is made from the page as last drawn, without a value that was typed just before the click.
    """
    _save_file(key="hand-over", data={"content": base64.b64encode(content).decode(), "name": name, "id": uuid4().hex})


@contextmanager
def until_done(key: str) -> Iterator[None]:
    """Forget a request once it is met or has failed, but not when a rerun cuts its work short."""
    try:
        yield
    except Exception:  # Streamlit stops a script with something that is no Exception
        st.session_state.pop(key, None)
        raise
    st.session_state.pop(key, None)
