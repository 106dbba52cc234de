"""A report on a page: as a preview, or a screen at a time for a projector."""

from collections.abc import Callable, Iterator

import streamlit as st

from rockdash.escaping import markdown
from rockdash.language import speaking, tr
from rockdash.plots.tables import Table
from rockdash.plots.theme import Figure
from rockdash.report.blocks import Block, Report
from rockdash.report.content import OPTIONAL
from rockdash.ui.parts.chart import chart

_PROJECTOR = """<style>
[data-testid="stSidebar"], [data-testid="stHeader"] { display: none; }
[data-testid="stApp"] [data-testid="stMainBlockContainer"] { padding: 0.4rem 1.5rem 0 !important; }
[data-testid="stMain"] [data-testid="stVerticalBlock"] { gap: 0.4rem; }
html { font-size: 21px; }
[data-testid="stMain"] h1 { font-size: 1.3rem; padding: 0.2rem 0 !important; }
</style>"""
# What a projector of 768 lines has room for, under the heading.
_TALLEST = 630  # px
_LINE, _LETTERS = 36, 120  # px, and characters to a line
_ENLARGED = 1.4
_ROWS = 6


def _fitted(figure: Figure, room: int) -> Figure:
    factor = min(_ENLARGED, room / figure["layout"]["height"])

    def scale(part: object, key: str = "") -> object:
        if isinstance(part, dict):
            grows = "font" in key or key == "margin"
            return {k: v * factor if grows and isinstance(v, int | float) else scale(v, k) for k, v in part.items()}
        return [scale(item) for item in part] if isinstance(part, list) else part

    layout = {name: scale(part, name) for name, part in figure["layout"].items()}
    return {"data": scale(figure["data"]), "layout": layout | {"height": round(figure["layout"]["height"] * factor)}}


def _screens(report: Report) -> Iterator[tuple[str, str, list[Block]]]:
    """The section first. A chart has a screen to itself, a table as many as it needs, and sentences share one."""
    with speaking(report.language):
        opening = OPTIONAL["profile"]
    for section in sorted(report.sections, key=lambda section: section.title != opening):
        if sentences := [block for block in section.blocks if not (block.chart or block.table)]:
            yield section.title, section.level, sentences
        for block in section.blocks:
            if block.chart:
                lines = -(-len(block.text) // _LETTERS)
                fitted = Block(text=block.text, chart=_fitted(block.chart, _TALLEST - _LINE * lines))
                yield block.heading or section.title, "", [fitted]
            for first in range(0, len(block.table.data), _ROWS) if block.table else []:
                assert block.table
                part = Table(block.table.data[first : first + _ROWS], block.table.columns)
                yield (
                    block.heading or section.title,
                    "",
                    [Block(text=block.text * (not (first or block.chart)), table=part)],
                )


def present(report: Report, leave: Callable[[], None]) -> None:
    st.html(_PROJECTOR)
    screens, state = list(_screens(report)), st.session_state
    at = min(state.get("screen", 0), len(screens) - 1)
    title, level, blocks = screens[at]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"# {_heading(title, level)}", anchors=False, width="stretch")
        marks = " ".join(headline for headline, _ in report.marks)
        st.caption(
            f":orange[{markdown(marks)}] " * bool(marks) + tr("{part} of {whole}", part=at + 1, whole=len(screens)),
            width="content",
        )
        for label, key, to in ((tr("Back"), "left", at - 1), (tr("Next"), "right", at + 1)):
            st.button(
                label,
                shortcut=key,
                on_click=state.update,
                kwargs={"screen": to},
                disabled=not 0 <= to < len(screens),
                type="tertiary",
            )
        st.button(tr("Leave"), type="tertiary", shortcut="Esc", on_click=leave)
    for number, block in enumerate(blocks):
        _block(block, f"screen-{at + 1}-{number + 1}")


def _heading(title: str, level: str) -> str:
    colour = {"amber": "orange", "unknown": "gray"}.get(level, level)
    return f":{colour}[{markdown(title)}]" if level else markdown(title)


def show(report: Report) -> None:
    st.header(markdown(report.title), anchor=False)
    st.caption(markdown(report.subtitle))
    for mark in report.marks:
        st.warning(markdown(" ".join(mark)))
    for place, section in enumerate(report.sections, start=1):
        st.header(_heading(section.title, section.level), anchor=False, divider="gray")
        for number, block in enumerate(section.blocks, start=1):
            _block(block, f"report-{place}-{number}")


def _block(block: Block, name: str) -> None:
    if block.heading:
        st.subheader(markdown(block.heading), anchor=False)
    if block.text:
        st.markdown(markdown(block.text))
    if block.chart:
        chart(block.chart, name)
    if block.table and len(block.table.data) > 30:
        st.dataframe(block.table.as_text(), hide_index=True)
    elif block.table:
        st.table(block.table.as_text().map(markdown).rename(columns=markdown), hide_index=True, border="horizontal")
