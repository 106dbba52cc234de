import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.dashboard import Dashboard, launch_browser, serve


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = launch_browser(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no Chromium, Chrome or Edge was found; install one, or name it in ROCKDASH_CHROMIUM")
        yield launched
        launched.close()


@pytest.fixture
def start(browser, tmp_path):
    """Starts a fresh server, with `rockdash serve` arguments, and gives a tab on it."""
    with ExitStack() as stack:

        def started(*arguments, **options):
            dashboard = Dashboard(browser, stack.enter_context(serve(tmp_path / "home", *arguments, **options)))
            stack.callback(dashboard.page.context.close)
            return dashboard

        yield started
