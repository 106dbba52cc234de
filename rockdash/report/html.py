"""A report as one HTML file that needs nothing else."""

from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup

from rockdash.language import speaking
from rockdash.plots.script import PLOTLY_SCRIPT
from rockdash.plots.theme import Figure, config, to_json
from rockdash.report.blocks import Report

WIDTH = 680  # px; what A4 holds between 15 mm margins. Charts that follow the window are clipped in print.


def _chart_json(chart: Figure) -> Markup:
    layout = chart["layout"] | {"width": WIDTH, "paper_bgcolor": "white"}
    layout["font"] = {
        "size": 12,
        "color": "#1f2a30",
        "family": "Segoe UI, Helvetica, Arial, Microsoft YaHei, sans-serif",
    }
    return Markup(to_json(chart | {"layout": layout, "config": config()}).replace("<", "\\u003c"))


def to_html(report: Report) -> bytes:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["chart_json"] = _chart_json
    template = environment.from_string(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    with speaking(report.language):
        plotly = Markup(PLOTLY_SCRIPT.read_text(encoding="utf-8"))
        return template.render(report=report, width=WIDTH, plotly=plotly).encode()
