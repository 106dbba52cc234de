"""Starting the dashboard's server."""

import os
from pathlib import Path

from rockdash.errors import RockdashError
from rockdash.language import tr

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the app inside the package; a checkout has it beside the package.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app" / "app.py").is_file() else _PACKAGE.parent


def launch(project: Path | None, host: str, port: int | None) -> None:
    """Serve until interrupted."""
    from streamlit.web.cli import main

    options = ["--server.address", host, *(["--server.port", str(port)] if port else [])]
    if host not in LOOPBACK:
        if not os.environ.get("ROCKDASH_PASSWORD"):
            raise RockdashError(
                tr(
                    "Serving on {host} lets other computers in, so it needs a password. Set the environment variable "
                    "ROCKDASH_PASSWORD and start again.",
                    host=host,
                )
            )
        options += ["--server.allowedHosts", "*"]
    if project:
        os.environ["ROCKDASH_PROJECT"] = str(project)
    # Given no arguments, Click would take sys.argv and, on Windows, put file names in place of the star.
    main(["run", str(APP_FOLDER / "app.py"), *options], prog_name="streamlit")
