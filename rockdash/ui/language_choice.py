"""The language of each browser tab: its own choice, else the project's, else the browser's."""

import json

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rockdash.language import LANGUAGES, current, follow, tr
from rockdash.ui.parts import widgets

_COOKIE = "rockdash-language"
_by_tab: dict[str, str] = {}  # by session, since callbacks, fragments and dialogs run without the page around them
_apply = st.components.v2.component(
    "rockdash_language",
    js="""export default function ({ data }) {
  document.documentElement.lang = data.language;
  if (data.cookie) document.cookie = `${data.cookie}; path=/; max-age=315360000; samesite=strict`;
}""",
)


def _of_tab() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return _by_tab.get(context.session_id, "en") if context else "en"


def settle(of_project: str) -> None:
    """Decide the language for this run of the page, and for what follows from it."""
    state, of_browser = st.session_state, (st.context.locale or "").partition("-")[0]
    wishes = state.get("language"), st.context.cookies.get(_COOKIE), of_project, of_browser, "en"
    if context := get_script_run_ctx():
        _by_tab[context.session_id] = next(wish for wish in wishes if wish in LANGUAGES)
    follow(_of_tab)


def _own_words() -> str:
    """Streamlit's own few words are English, so a style sheet writes over them."""
    words = {
        '[data-testid="stFileUploaderDropzone"] button p': tr("Upload"),
        '[data-testid="stFileUploaderDropzoneInstructions"] > div': tr("Or drag files here, up to 1 GB each"),
        '[data-testid="InputInstructions"]': tr("Not applied yet"),
        '[data-testid="stSkipToContent"]': tr("Skip to main content"),
    }
    return "".join(
        f"{part}, {part} * {{ font-size: 0 !important; }} "
        f"{part}:not(:empty)::after {{ content: {json.dumps(text, ensure_ascii=False)}; font-size: 0.85rem; }} "
        for part, text in words.items()
    )


def show() -> None:
    state = st.session_state

    def choose() -> None:
        state["language"] = state["language shown"]
        st.rerun()  # the whole page, even if the click came with a change inside a fragment

    state["language shown"] = current()
    widgets.choice(tr("Language"), LANGUAGES, hidden=True, default=None, key="language shown", on_change=choose)
    cookie = f"{_COOKIE}={state['language']}" if "language" in state else ""
    _apply(key="page-language", data={"language": current(), "cookie": cookie})
    if current() != "en":
        st.html(f"<style>{_own_words()}</style>")
        st.caption(tr("Translated by a model, without a native speaker's review."))
