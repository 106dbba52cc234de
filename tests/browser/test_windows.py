"""The unpacked Windows zip under Wine, which `.ci/windows` prepares."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.browser.dashboard import Dashboard, serve

UNPACKED = os.environ.get("ROCKDASH_UNPACKED_ZIP", "")
pytestmark = pytest.mark.skipif(not UNPACKED, reason="run .ci/windows")
WINE = ("bash", "-c", 'wine "$@" </dev/null 2>&1 | cat', "-")  # Python under Wine cannot write to a Linux file


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture
def home(tmp_path):
    yield (folder := tmp_path / "北线 隧洞")
    for process in psutil.process_iter():  # Wine's processes outlive the one that starts them
        with suppress(psutil.Error):
            if process.environ().get("ROCKDASH_HOME") == on_drive_z(folder):
                process.kill()


def test_from_the_double_click_to_a_trained_demo_and_a_training_in_the_background(browser, home):
    app = Path(UNPACKED, "rockdash-app")
    start = (*WINE, "cmd", "/c", on_drive_z(app / "Start rockdash.bat"), "serve", "--host", "0.0.0.0")
    with serve(home, command=start, ROCKDASH_HOME=on_drive_z(home), ROCKDASH_PASSWORD="granite") as url:
        stranger = browser.new_context()
        assert stranger.request.get(url).status == 401
        stranger.close()
        user = Dashboard(browser, url, http_credentials={"username": "x", "password": "granite"})
        user.open().click("Open the tunnel demo").sees("Synthetic demo data")
        assert user.metric("Accuracy").endswith("%")
        user.page.context.close()

    [manifest] = home.glob("*/project.json")
    script = app / "python/python.exe", "-P", Path(__file__).with_name("on_windows.py"), on_drive_z(manifest.parent)
    environment = os.environ | {"ROCKDASH_HOME": on_drive_z(home), "PYTHONUTF8": "1"}
    said = subprocess.check_output([*WINE, *map(str, script)], env=environment, encoding="utf-8", timeout=600)
    for line in ("platform win32", "another program has it open", "kept 10", "first cancelled 0", "second done 1"):
        assert line in said
