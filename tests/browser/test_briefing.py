"""The morning: one click, the briefing, and what is done about it."""

import re

import pytest

from tests.made_up import save, shift

pytestmark = pytest.mark.browser


def test_from_a_remembered_folder_to_an_acknowledged_red_and_its_note(start, project):
    folder = save(project, shift(), "site/a.csv").parent
    user = start(project.path).open("/data")
    user.fill("Or a folder on this computer, read in place", str(folder), submit=False).click("Look in folder").click(
        "Import 1 file"
    )
    user.go("Overview").sees("Green: no sign of weaker ground")
    user.click("Site actions").fill("Red", "Stop, *and* probe", submit=False).click("Save")
    save(project, shift(2, day=1, first=3006, torque=600), "site/b.csv")
    user.click("Update").is_told("1 file taken in")
    for words in ("Red: the machine is in much", "33% of usual in 2 of", "What to do: Stop, *and* probe", "3,008.4 m"):
        user.sees(words)
    assert user.x_range("profile") == pytest.approx([2808.4, 3108.4], abs=0.1)
    user.fill("Note", "=clay", submit=False).click("Acknowledge").is_told("acknowledged")
    assert user.grid()[0][-1].endswith(" =clay")
    assert "Stop, *and* probe" in user.download("Shift note").read_text("utf-8")
    save(project, shift(day=2, first=3008.4), "site/c.csv")
    user.press("Every 5 minutes").sees("Red: the machine is in much")  # the last update was just now
    user.open("/").press("Every 5 minutes").sees("Green: no sign of weaker ground")


@pytest.mark.parametrize("pause", [0, 350])
def test_a_double_click_acknowledges_one_warning_once(start, demo, pause):
    user = start(demo.path).open().fill("Note", "ribs set", submit=False)
    (button := user.main.get_by_role("button", name="Acknowledge")).scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        user.page.mouse.click(box["x"] + 9, box["y"] + 9)
        user.page.wait_for_timeout(pause)
    user.settle().choose("Warning", re.compile("^Amber")).fill("Note", "mesh")
    assert [(seen.level, seen.note) for seen in demo.manifest.acknowledged] == [("red", "ribs set"), ("amber", "mesh")]
