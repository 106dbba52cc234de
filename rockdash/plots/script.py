"""Plotly's JavaScript, so that no chart needs the internet.

It is its makers' cartesian bundle (plotly.js-cartesian-dist-min on npm), which is a third the size of the whole.
"""

from pathlib import Path

PLOTLY_SCRIPT = Path(__file__).with_name("plotly-cartesian.min.js")
