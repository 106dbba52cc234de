"""The dashboard in a Chinese browser."""

import os
import re
from pathlib import Path

import pytest

from rockdash.language import speaking, tr
from rockdash.project.demo import create_demo
from tests.browser.dashboard import Dashboard
from tests.made_up import ENGLISH_SENTENCE


def english_on(tab):
    keyless = '[data-testid="stElementContainer"]:not([class*="st-key-"]):has(input, textarea, [role="radio"])'
    assert tab.page.locator(keyless).all_inner_texts() == []  # such a control would be reset by a change of language
    text = tab.page.locator("body").inner_text()
    hidden = {"Skip to main content"}  # Streamlit's own, which a style sheet writes over
    return set(ENGLISH_SENTENCE.findall(text)) - hidden


@pytest.mark.parametrize("kind", ["tunnel", "rig"])
def test_every_page_is_chinese_while_another_browser_stays_english(start, browser, tmp_path, kind):
    create_demo(tmp_path / "demo", kind)
    english = start(tmp_path / "demo").open()
    chinese = Dashboard(browser, english.page.evaluate("location.origin"), locale="zh-CN").open()
    pages, found = chinese.page.get_by_test_id("stSidebarNavLink"), set()
    assert pages.count() >= 8
    for number in range(pages.count()):
        pages.nth(number).click()
        assert re.fullmatch(r"[\u4e00-\u9fff]+", chinese.settle().main.locator("h1").first.inner_text().strip())
        found |= english_on(chinese)
        if folder := os.environ.get("ROCKDASH_SCREENSHOTS"):
            chinese.screenshot(Path(folder, f"{kind}-{number}.png"))
        for tab in chinese.main.get_by_role("tab").locator("visible=true").all()[1:]:
            tab.click()
            found |= english_on(chinese.settle())
    chinese.page.context.close()
    assert found == set()
    assert english_on(english.go("Report"))


def test_the_warning_that_is_shown_is_acknowledged_with_its_note(start, demo):
    user = start(demo.path).open().choose("Warning", re.compile("^Amber"))
    chainage = re.search(r"[\d,.]{5,}", user.chosen("Warning"))[0]
    user.fill("Note", "told the shift boss", submit=False).speak("中文")
    with speaking("zh"):
        assert chainage in user.chosen(tr("Warning"))
        user.click(tr("Acknowledge"))
    assert [(seen.level, seen.note) for seen in demo.manifest.acknowledged] == [("amber", "told the shift boss")]


def test_a_filter_and_a_half_filled_form_outlast_a_change_of_language(start, demo):
    user = start(demo.path).open("/stages").press("Contact sheet").choose("Class", "Unmapped").speak("中文")
    with speaking("zh"):
        assert user.chosen(tr("Class")) == tr("Unmapped")
        assert user.main.get_by_placeholder(tr("Any class")).count() == 1
    user.speak("English").go("Train").choose("Model", "Random forest")
    user.press("Advanced settings").fill("Lag (m)", "45").speak("中文")
    with speaking("zh"):
        user.click(tr("Train")).sees(tr("See the confusion matrix"))
    assert (demo.runs()[-1].recipe.model, demo.runs()[-1].recipe.lag) == ("forest", 45)


def test_unsaved_cells_outlast_a_change_of_language(start, demo):
    user = start(demo.path).open("/data").tab("Face log").type_in_cell(0.5, 1, "II").speak("中文")
    with speaking("zh"):
        user.click(tr("Save the face log"))
    assert demo.face_log()["class"][1] == "II"


def test_a_tap_on_the_language_counts_while_a_field_is_being_typed_in(start, demo):
    user = start(demo.path).open("/stages").click("Set its stage by hand").fill("Why", "drift", submit=None)
    assert user.speak("中文").main.locator("h1").inner_text().strip() == "稳定段"
