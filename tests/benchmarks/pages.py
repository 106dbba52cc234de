"""The dashboard in Chromium, on a one-year project."""

import statistics
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from rockdash.ui.server import APP_FOLDER
from tests.benchmarks import inputs
from tests.benchmarks.measure import seconds, show
from tests.browser.dashboard import Dashboard, launch_browser, serve

HERE = Path(__file__).parent
# Resolves with the seconds from now until the frame after the chart's next drawing.
REPAINT = """() => { window.repainted = new Promise(done => {
    const plot = document.querySelector('.js-plotly-plot'), old = [plot.layout, plot.layout.shapes];
    const begin = () => window.began = performance.now();
    for (const name of ['keydown', 'pointerup']) addEventListener(name, begin, {once: true, capture: true});
    const poll = () => (plot.layout !== old[0] || plot.layout.shapes !== old[1]) && !plot._promises?.length
        ? requestAnimationFrame(() => done((performance.now() - window.began) / 1000)) : setTimeout(poll, 2);
    poll();
}) }"""


@contextmanager
def opened(work, script, project=None):
    command = (
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        "--server.address",
        "127.0.0.1",
        "--browser.gatherUsageStats",
        "false",
    )
    if script.name == "app.py":
        command = (sys.executable, "-m", "rockdash", "serve")
    command += ("--runner.postScriptGC", "false") * (script.name == "chart_alone.py")  # as in the app's own config
    options = {
        "command": command,
        "port_option": "--port" if script.name == "app.py" else "--server.port",
        "ROCKDASH_PROJECT": str(project.path) if project else "",
    }
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        began = time.perf_counter()
        with serve(work / "home", **options) as url:
            user = Dashboard(browser, url)
            user.started = began
            yield user


def repaint(user, action):
    user.page.evaluate(REPAINT)
    action()
    took = user.page.evaluate("window.repainted")
    user.settle()
    return took


def slide(user):
    user.page.locator(".js-plotly-plot .main-svg").first.wait_for()
    user.page.get_by_role("slider").first.focus()
    return statistics.median(repaint(user, lambda: user.page.keyboard.press("ArrowRight")) for _ in range(11))


def contact_sheet(work):
    with opened(work, APP_FOLDER / "app.py", inputs.drive(work, 365)) as user:
        show("Slider to the repainted contact sheet", slide(user.open("/stages").press("Contact sheet")))


def slider(work):
    project = inputs.drive(work, 365)
    with opened(work, HERE / "peers/plain_chart.py") as user:
        peer = slide(user.open())
    with opened(work, HERE / "chart_alone.py", project) as user:
        show("Slider to repainted chart, the chart alone", slide(user.open()), peer, "st.plotly_chart")
    with opened(work, APP_FOLDER / "app.py", project) as user:
        user.open()
        user.go("Stages")
        show("Slider to repainted chart, with the totals", slide(user), peer, "st.plotly_chart")
        box, steps = user.click("All").chart("stages").bounding_box(), []
        for _ in range(6):  # a ninth each time: from a year to a minute
            user.page.mouse.move(box["x"] + 0.46 * box["width"], box["y"] + 200)
            user.page.mouse.down()
            user.page.mouse.move(box["x"] + 0.563 * box["width"], box["y"] + 200, steps=3)
            steps.append(repaint(user, user.page.mouse.up))
        print(
            "Zoom from a year to",
            user.x_range("stages"),
            "in steps of",
            ", ".join(f"{step:.2f}" for step in steps),
            "s",
        )


def first_page(work):
    """From starting the server, and from a new tab on a running one, until the chart is drawn."""

    def load(user):
        user.page.goto("/")
        while not user.page.locator(".js-plotly-plot .main-svg").count():  # `wait_for` looks only twice a second
            time.sleep(0.02)

    project, results = inputs.drive(work, 365), []
    project.classify()
    for script in (APP_FOLDER / "app.py", HERE / "peers/one_chart.py"):
        cold, warm = [], []
        for _ in range(3):
            with opened(work, script, project) as user:
                load(user)
                cold.append(time.perf_counter() - user.started)
                warm.append(seconds(lambda user=user: load(user)))
        results.append((statistics.median(cold), statistics.median(warm)))
    for start, ours, peer in zip(("from starting the server", "in a new tab"), *results, strict=True):
        show(f"The drawn Overview, {start}", ours, peer, "an app with one chart")


def waited(user, action):
    """Seconds from a click until the page is at rest."""
    user.page.evaluate("() => addEventListener('click', () => window.began = Date.now(), {once: true, capture: true})")
    action()
    return user.page.evaluate("window.restedAt - window.began") / 1000


def server_memory():
    server = next(child for child in psutil.Process().children() if "serve" in child.cmdline())
    return f"{server.memory_info().rss / 1e6:.0f} MB"


def opening_stages(work):
    def after_a_start(days):
        with opened(work, APP_FOLDER / "app.py", inputs.drive(work, days)) as user:
            return waited(user, partial(user.open().go, "Stages"))

    short, long = map(statistics.median, zip(*((after_a_start(10), after_a_start(700)) for _ in range(5)), strict=True))
    print(f"Stages after a start: {short:.2f} s on 10 days, {long:.2f} s on 700 ({long / short:.2f}×)")


def every_page(work):
    pages = "Data", "Stages", "Signals", "Train", "Model", "Evaluate", "Classify", "Section", "Report", "Overview"
    views = {"Stages": ["All", "Contact sheet", "Overlay", "Effect on the results", "Traces"]}
    views |= {"Section": ["Design against actual", "Progress"], "Report": ["Ground conditions", "Model report"]}
    for days in (10, 700):
        (project := inputs.drive(work, days)).classify()
        with opened(work, APP_FOLDER / "app.py", project) as user:
            user.open()
            for visit in ("at first", "again"):
                times = {}
                for name in pages:
                    times[name] = waited(user, partial(user.go, name))
                    for view in views.get(name, []) if visit == "again" else []:
                        times[view] = waited(user, partial(user.press, view))
                listed = ", ".join(f"{name} {took:.2f}" for name, took in times.items())
                print(f"{days} days, {visit}: {listed} s. Server: {server_memory()}", flush=True)


def morning(work):
    """Update with one more day, and then Stages."""
    for days in (10, 700):
        project, add_day = inputs.updated_yesterday(work, days)
        with opened(work, APP_FOLDER / "app.py", project) as user:
            user.open()
            add_day()
            update, stages = waited(user, partial(user.click, "Update")), waited(user, partial(user.go, "Stages"))
            print(f"{days} days: Update {update:.2f} s, then Stages {stages:.2f} s. Server: {server_memory()}")


def vibration_page(work):
    for days in (10, 700):
        (project := inputs.copy_of(inputs.recorded_drive(work, days), work)).classify()
        with opened(work, APP_FOLDER / "app.py", project) as user:
            user.open()
            times = {name: waited(user, partial(user.go, name)) for name in ("Signals", "Stages", "Train", "Overview")}
            listed = ", ".join(f"{name} {took:.2f}" for name, took in times.items())
            print(f"{days} days with vibration: {listed} s. Server: {server_memory()}")


def uploads(work):
    from rockdash import Project

    files = sorted(inputs.wide_days(work, 20).iterdir())
    with opened(work, APP_FOLDER / "app.py", inputs.copy_of(Project(work / "blank", create=True), work)) as user:
        user.open("/data")
        for first in range(0, 20, 5):
            took = seconds(lambda first=first: user.upload(*files[first : first + 5]).click("Import 5 files"), 1)
            print(f"Uploaded and imported {first + 5} days: {took:.1f} s for five, server at {server_memory()}")
