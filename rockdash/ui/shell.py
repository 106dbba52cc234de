"""The frame around every page: navigation, the sidebar, and error display."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from rockdash.errors import RockdashError
from rockdash.language import N_, tr
from rockdash.plots.script import PLOTLY_SCRIPT
from rockdash.ui.gate import Gate
from rockdash.ui.server import APP_FOLDER

PAGES = {
    N_("Every morning"): {"overview": (N_("Overview"), "landscape")},
    N_("When files arrive"): {
        "data": (N_("Data"), "upload_file"),
        "stages": (N_("Stages"), "monitoring"),
        "signals": (N_("Signals"), "graphic_eq"),
    },
    N_("Now and then"): {
        "train": (N_("Train"), "model_training"),
        "model": (N_("Model"), "insights"),
        "evaluate": (N_("Evaluate"), "fact_check"),
        "classify": (N_("Classify"), "sell"),
    },
    N_("For the engineers"): {"section": (N_("Section"), "view_timeline"), "report": (N_("Report"), "description")},
}
_ASSETS = APP_FOLDER / "assets"
_getting_ready = threading.Lock()


async def _plotly(request: Request) -> FileResponse:
    # Naming an encoding keeps the server from compressing it for a browser on the same machine.
    headers = {"Cache-Control": "max-age=86400", "Content-Encoding": "identity"}
    return FileResponse(PLOTLY_SCRIPT, media_type="text/javascript", headers=headers)


def _get_ready() -> None:
    """While the browser starts, load the libraries and the project that will probably be opened."""
    with _getting_ready, suppress(RockdashError):
        from rockdash.analysis import statements
        from rockdash.analysis.ground import ground_of
        from rockdash.project import Project
        from rockdash.ui import session

        for project in map(Project, list(session.known_projects().values())[:1]):
            if project.manifest.runs and not project.manifest.is_rig:
                ground_of(project)
                statements.of_worsening(project.run())


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Say where the dashboard is, and open it. Streamlit does not open a browser for an `st.App`."""
    address = st.get_option("server.address")
    host = "127.0.0.1" if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    url = f"http://{host}:{st.get_option('server.port')}"
    print(f"rockdash is at {url}. Keep this window open while you use it; Ctrl+C stops it.", file=sys.stderr)
    threading.Thread(target=_get_ready, daemon=True).start()
    if not st.get_option("server.headless"):
        threading.Timer(0.3, webbrowser.open, [url]).start()
    yield


ROUTES = [Route("/rockdash/plotly.min.js", _plotly)]
MIDDLEWARE = [Middleware(Gate)]


def show_error(error: Exception) -> bool:
    """Show an error that is meant for the user. Returns whether it was one."""
    from rockdash.ui.parts import notices

    if isinstance(error, RockdashError):
        notices.error(error)
    return isinstance(error, RockdashError)


def show() -> None:
    """Run the current page inside the frame."""
    if _getting_ready.acquire(timeout=3):  # or its work would be done twice
        _getting_ready.release()
    from rockdash.ui import language_choice, session, sidebar
    from rockdash.ui.parts import notices

    language_choice.settle(session.language_of_project())
    st.set_page_config(page_icon=str(_ASSETS / "favicon.svg"), layout="wide", initial_sidebar_state=230)
    st.logo(str(_ASSETS / "logo.svg"), size="large", icon_image=str(_ASSETS / "favicon.svg"))
    st.html(_ASSETS / "style.css")
    groups = {
        tr(group): [
            st.Page(f"pages/{name}.py", title=tr(title), icon=f":material/{icon}:")
            for name, (title, icon) in pages.items()
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(groups, expanded=True)
    # Naming an icon here keeps the browser from fetching the page's Material icon from the internet.
    st.set_page_config(page_title=f"{page.title} · rockdash", page_icon=str(_ASSETS / "favicon.svg"))
    notices.arrive(page.title)
    notices.show_confirmation()
    try:
        try:
            sidebar.show()
        finally:
            with st.sidebar:
                language_choice.show()
        sidebar.open_wanted_demo()
        if session.finish_switch():
            page.run()
    except RockdashError as error:
        show_error(error)
