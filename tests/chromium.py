"""Finding a Chromium-based browser that is already installed."""

import os
import shutil

_CANDIDATES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


def find_browser():
    return os.environ.get("ROCKDASH_CHROMIUM") or next(filter(None, map(shutil.which, _CANDIDATES)), None)
