"""Where Plotly's own JavaScript lies, so that no chart needs the internet."""

from importlib.util import find_spec
from pathlib import Path

_SPEC = find_spec("plotly")  # found without the cost of importing it
assert _SPEC is not None and _SPEC.origin is not None
PLOTLY_SCRIPT = Path(_SPEC.origin).parent / "package_data" / "plotly.min.js"
