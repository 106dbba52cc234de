"""Starting a server, and driving its pages as a user would."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.chromium import find_browser

PATIENCE = int(os.environ.get("ROCKDASH_PATIENCE", "180")) * 1000  # ms
expect.set_options(timeout=PATIENCE / 3)


def launch_browser(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=["--disable-background-networking"])


@contextmanager
def serve(home, *arguments, command=(sys.executable, "-m", "rockdash", "serve"), port_option="--port", **environment):
    """A dashboard on loopback, and its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | {"ROCKDASH_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true"} | environment
    server = subprocess.Popen(
        [*command, *map(str, arguments), port_option, str(port)], env=environment, cwd=home.parent
    )
    try:
        for _ in range(PATIENCE // 50):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


class Dashboard:
    """One browser tab."""

    def __init__(self, browser, url, width=1366, height=768, **options):
        # Far from UTC, so that a time sent as a number would show in the wrong place.
        context = browser.new_context(
            base_url=url, viewport={"width": width, "height": height}, timezone_id="Asia/Shanghai", **options
        )
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE / 3)
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", lambda r: r.url.startswith((url, "blob:", "data:")) or self.problems.append(r.url))
        self.page.on("console", lambda m: "Content Security Policy" in m.text and self.problems.append(m.text))
        self.main = self.page.get_by_test_id("stMain")

    def settle(self):
        """Wait until the script has been idle for a moment and every chart is drawn."""
        self.page.wait_for_function(
            """() => {
                const idle = document.querySelector('[data-test-script-state=notRunning] h1')
                    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
                    && [...document.querySelectorAll('.rockdash-chart')].every(chart => chart.dataset.draws);
                window.idleSince = idle ? (window.idleSince ?? Date.now()) : undefined;
                if (Date.now() - window.idleSince > 450) {
                    [window.restedAt, window.idleSince] = [window.idleSince, undefined];
                    return true;
                }
            }""",
            timeout=PATIENCE,
        )
        assert self.page.get_by_test_id("stException").count() == 0, self.main.inner_text()
        assert self.problems == []
        return self

    def open(self, path="/"):
        self.page.goto(path)
        return self.settle()

    def go(self, name):
        self.page.get_by_test_id("stSidebarNav").get_by_text(name, exact=True).click()
        expect(self.main.get_by_role("heading", name=name, level=1)).to_be_visible(timeout=PATIENCE)
        return self.settle()

    def click(self, name, role="button"):
        after_icon = re.compile(rf"^(\w+ )?(icon )?{re.escape(name)}$")
        self.page.get_by_role(role, name=after_icon).locator("visible=true").first.click()
        return self.settle()

    def press(self, text):
        """Click the control, such as one part of a segmented control, that has exactly this text."""
        self.main.get_by_text(text, exact=True).locator("visible=true").last.click()
        return self.settle()

    def speak(self, language):
        self.page.get_by_test_id("stSidebar").get_by_text(language, exact=True).click()
        return self.settle()

    def key(self, name):
        self.page.keyboard.press(name)
        return self.settle()

    def tab(self, name):
        return self.click(name, "tab")

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.evaluate("box => box.scrollIntoView({block: 'center'})")
        self.page.wait_for_timeout(200)  # a list that is opened while the page scrolls closes again
        box.click()
        self.page.get_by_role("option", name=option, exact=isinstance(option, str)).first.click()
        return self.settle()

    def chosen(self, label):
        return self.page.get_by_role("combobox", name=label, exact=True).input_value()

    def fill(self, label, text, submit=True):
        field = self.page.get_by_label(label, exact=True).locator("visible=true").first
        field.fill(str(text))
        if submit is None:  # the next click is the first that the page hears of it
            return self
        field.press("Enter" if submit else "Tab")
        return self.settle()

    def slide(self, label, share):
        """Click a slider's track at a share of its length."""
        track = self.page.get_by_test_id("stSlider").filter(has_text=label)
        box, thumb = track.bounding_box(), track.get_by_test_id("stSliderThumbValue").bounding_box()
        self.page.mouse.click(box["x"] + 6 + share * (box["width"] - 12), thumb["y"] + thumb["height"] + 6)
        return self.settle()

    def upload(self, *paths):
        self.page.locator("input[type=file]").set_input_files(paths)
        expect(self.main.get_by_role("button", name="Import")).to_be_visible(timeout=PATIENCE)
        return self.settle()

    def metric(self, label):
        return (
            self.page.get_by_test_id("stMetric")
            .filter(has_text=label)
            .first.get_by_test_id("stMetricValue")
            .inner_text()
        )

    def chart(self, name):
        return self.page.locator(f".st-key-chart-{name} .rockdash-chart")

    def x_range(self, name):
        return self.chart(name).evaluate("chart => chart.layout.xaxis.range")

    def drag(self, name, start, end):
        self.chart(name).scroll_into_view_if_needed()
        box = self.chart(name).bounding_box()
        self.page.mouse.move(box["x"] + start * box["width"], box["y"] + 0.3 * box["height"])
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + end * box["width"], box["y"] + 0.3 * box["height"], steps=4)
        self.page.mouse.up()
        return self.settle()

    def click_chart(self, name, across, down):
        """Click at shares of the width and height of a chart's first panel."""
        self.chart(name).scroll_into_view_if_needed()
        box = self.chart(name).locator(".nsewdrag").first.bounding_box()
        self.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
        self.page.wait_for_timeout(500)  # in case it is a double click
        return self.settle()

    def type_in_cell(self, across, row, text, submit=True):
        """Type into the page's first editable table, at a share of its width."""
        grid = self.main.get_by_test_id("stDataFrame").first
        grid.scroll_into_view_if_needed()
        box = grid.bounding_box()
        for _ in range(3):  # clicks focus the table, select the cell and open it, as far as each is needed
            if not self.page.locator(".gdg-input").count():
                self.page.mouse.click(box["x"] + across * box["width"], box["y"] + 33 * row + 50, delay=60)
                self.page.wait_for_timeout(550)
        self.page.locator(".gdg-input").fill(text)
        self.page.wait_for_timeout(100)
        if not submit:
            return self
        self.page.keyboard.press("Enter")
        return self.settle()

    def confusion(self):
        """The numbers written in the confusion matrix, row by row."""
        return [
            int(text.replace(",", ""))
            for text in self.chart("confusion-matrix").locator(".annotation-text").all_text_contents()
        ]

    def click_first_row(self, table=-1):
        grid = self.main.get_by_test_id("stDataFrame").nth(table)
        grid.scroll_into_view_if_needed()
        box = grid.bounding_box()
        self.page.mouse.click(box["x"] + 60, box["y"] + 50, delay=60)
        return self.settle()

    def download(self, name):
        return self.saved_file(name)[1]

    def saved_file(self, name):
        """The name and the path of the file that a button gives."""
        with self.page.expect_download(timeout=PATIENCE) as download:
            self.main.get_by_role("button", name=name).first.click()
        return download.value.suggested_filename, download.value.path()

    def grid(self, number=0):
        """The cells on screen of one of the page's tables, row by row."""
        rows = self.main.get_by_test_id("stDataFrame").nth(number).locator("tbody tr")
        return [row.locator("td").all_text_contents() for row in rows.all()]

    def is_told(self, text):
        expect(self.page.get_by_test_id("stToast").filter(has_text=text).first).to_be_visible()
        return self

    @property
    def text(self):
        return self.main.inner_text().replace("\u2060", "")

    def sees(self, text):
        expect(self.main).to_contain_text(text, timeout=PATIENCE)
        return self

    def screenshot(self, path, whole=False):
        size = self.page.viewport_size
        if whole:
            height = self.page.get_by_test_id("stMainBlockContainer").evaluate("block => block.scrollHeight")
            self.page.set_viewport_size(size | {"height": max(height, size["height"])})
        self.page.mouse.move(0, 0)
        self.settle().page.screenshot(path=path)
        self.page.set_viewport_size(size)
