"""Showing a figure. Unlike `st.plotly_chart`, this keeps the zoom and reports it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from rockdash.plots.theme import Figure, config, to_json

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_mount = st.components.v2.component("rockdash_chart", js=_SCRIPT, isolate_styles=False)


def chart(
    figure: Figure,
    name: str,
    on_zoom: Callable[[list[Any] | None], None] | None = None,
    on_click: Callable[[dict[str, Any]], None] | None = None,
    scroll_to: int = 0,
) -> None:
    """Draw a figure under a name that is unique on the page, and names its saved image.

    `on_zoom` gets the new x range, or None for a double click; `on_click` gets the point. The page
    scrolls to the chart whenever `scroll_to` changes.
    """
    key = f"chart-{name}"

    def zoomed() -> None:
        if on_zoom and (event := st.session_state[key].get("zoom")):
            on_zoom(event["range"])

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")):
            on_click(point)

    options = config(name) | ({"doubleClick": False} if on_zoom else {})
    data = {
        "figure": to_json(figure | {"layout": figure["layout"] | {"shapes": []}, "config": options}),
        "shapes": figure["layout"].get("shapes", []),
        "height": figure["layout"]["height"],
        "zooms": on_zoom is not None,
        "clicks": on_click is not None,
        "scrollTo": scroll_to,
    }
    _mount(key=key, data=data, on_zoom_change=zoomed, on_click_change=clicked)
