"""`python -m rockdash.bundle [ZIP]`: build rockdash-windows.zip, on any connected computer."""

import subprocess
import sys
import tempfile
from pathlib import Path

from rockdash import installer

_TOOLS = ("py-rattler==0.30.0", "uv==0.14.0")  # they fetch Windows' Python and Windows' wheels from any system

if __name__ == "__main__":
    if len(sys.argv) > 2 or not (sys.argv[1:] or [".zip"])[0].endswith(".zip"):
        sys.exit(__doc__)
    target = Path(sys.argv[1] if sys.argv[1:] else "dist/rockdash-windows.zip").resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        python = installer.create(Path(work) / "tools")
        installer.stop_for(installer.install(python, "--quiet", *_TOOLS))
        command = [str(python), "-m", "rockdash.bundle.assembly", work, str(target)]
        sys.exit(subprocess.call(command, cwd=installer.CHECKOUT))
