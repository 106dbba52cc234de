"""No edit is lost, and none is made twice."""

import re

import pytest

from rockdash import Project
from tests import made_up
from tests.made_up import add, intervals, tunnel

pytestmark = pytest.mark.browser

ROWS = [[1000, 1040, "II"], [1040, 1080, "III"], [1080, 1120, "IV"]]


def mapped(project):
    return project.face_log()[["from", "to", "class"]].to_numpy().tolist()


@pytest.fixture
def user(start, project):
    tunnel(project, made_up.cycles(60), intervals(*ROWS))
    return start(project.path).open("/data").tab("Face log")


def test_typed_cells_last_through_other_tabs_pages_and_a_newer_revision(user, project):
    user.type_in_cell(0.85, 0, "V").tab("Imported files").go("Overview").go("Data").tab("Face log")
    user.type_in_cell(0.85, 1, "IV", submit=False).tab("Add files").tab("Face log")
    user.type_in_cell(0.5, 2, "1110", submit=False).go("Train").go("Data").tab("Face log")
    assert [row[-3:] for row in user.grid()[:3]] == [
        ["1000", "1040", "V"],
        ["1040", "1080", "IV"],
        ["1080", "1110", "IV"],
    ]
    add(project, intervals((1120, 1130, "V"), (1090, 1095, "V")), "today.csv")
    user.tab("Add files").tab("Face log").click("Carry my edits over to it")
    user.type_in_cell(0.85, 2, "III", submit=False).click("Save the face log").is_told("Saved as revision 3")
    assert mapped(project) == [
        [1000, 1040, "V"],
        [1040, 1080, "IV"],
        [1080, 1090, "III"],
        [1090, 1095, "V"],
        [1095, 1110, "IV"],
        [1120, 1130, "V"],
    ]


def test_a_typo_stops_shift_and_paste_and_loses_nothing(user, project):
    user.type_in_cell(0.85, 0, "V").type_in_cell(0.85, 1, "IIV")
    user.press("Shift by an offset").fill("Offset (m)", 2, submit=False).click("Shift the face log")
    assert mapped(project) == ROWS
    user.sees("Correct the table first").type_in_cell(0.85, 1, "IV").press("Paste from Excel")
    user.fill("From, to and class", "1120\t1130\tV\n1130\t1140\t\n", submit=False).click("Add these intervals")
    user.sees("Row 2 needs two different chainages and a class")
    user.fill("From, to and class", "1120\t1130\tV", submit=False).click("Add these intervals").is_told(
        "Pasted 1 interval."
    )
    assert mapped(project) == [[1000, 1040, "V"], [1040, 1080, "IV"], ROWS[2], [1120, 1130, "V"]]


def test_a_second_click_neither_shifts_twice_nor_undoes_the_undo(user, project):
    user.press("Shift by an offset").fill("Offset (m)", 2, submit=False)
    user.main.get_by_role("button", name="Shift the face log").dblclick()
    user.settle().click("Shift the face log")
    assert mapped(project)[0] == [1002, 1042, "II"]
    user.sees("Saved as revision 2: Shifted by +2 m").press("Undo: earlier revisions").choose(
        "Revision", re.compile("1: Added")
    )
    user.click("Go back to this revision").is_told("Back to revision 1").click("Go back to this revision")
    assert mapped(project) == ROWS


def test_remapping_the_class_column_keeps_edits_pastes_and_the_shift(start, project):
    tunnel(project, made_up.cycles(60), intervals(*ROWS).assign(second=["III", "IV", "V"]))
    user = start(project.path).open("/data").tab("Face log")
    user.type_in_cell(0.65, 0, "I").click("Save the face log").press("Paste from Excel")
    user.fill("From, to and class", "1100\t1130\tII", submit=False).click("Add these intervals")
    user.press("Shift by an offset").fill("Offset (m)", -5, submit=False).click("Shift the face log")
    user.tab("Imported files").click("Change its mapping").choose("Rock class", "second").click("Import 1 file")
    assert mapped(project) == [
        [995, 1035, "I"],
        [1035, 1075, "IV"],
        [1075, 1095, "V"],
        [1095, 1115, "II"],
        [1115, 1125, "II"],
    ]
    user.sees(
        "60.0 m that were edited, replaced or deleted since its import stay as they are. It stays shifted by -5 m"
    )


def test_on_a_decreasing_drive_the_table_keeps_the_order_of_driving(start, project):
    tunnel(project, made_up.cycles(60)[::-1], intervals(*([b, a, name] for a, b, name in ROWS[::-1])))
    user = start(project.path).open("/data").tab("Face log")
    for name in ("V", "I"):
        user.type_in_cell(0.85, 0, name).click("Save the face log")
        assert [row[-3:] for row in user.grid()[:3]] == [
            ["1120", "1080", name],
            ["1080", "1040", "III"],
            ["1040", "1000", "II"],
        ]


def test_recordings_and_settings_keep_their_edits_too(start, project, tmp_path):
    Project(tmp_path / "home" / "Other", create=True)
    made_up.add_recordings(project, each=1)
    user = start(project.path).open("/data").tab("Recordings").type_in_cell(0.22, 0, "hrad").click("Save recordings")
    user.sees('test_0.csv has the class "hrad"').type_in_cell(0.22, 0, "hard")
    user.tab("Project settings").fill("Number of cutters", 6, submit=False).go("Signals")
    user.choose("Project", "Other").choose("Project", "project")
    add(project, made_up.recording("soft", 9), "later.csv")
    user.go("Data").tab("Recordings").click("Save recordings").is_told("The recordings are saved")
    assert project.samples().groupby("recording", sort=False)["class"].first().tolist() == [
        "hard",
        "medium",
        "hard",
        "soft",
    ]
    user.tab("Project settings").fill("Classes, from the best rock to the worst", "hard, medium", submit=False)
    user.click("Save settings").sees(
        "would leave out soft, which its data holds. Nothing was saved. List every class that is mapped or designed."
    )
    user.fill("Classes, from the best rock to the worst", "", submit=False).click("Save settings")
    assert project.settings.cutters == 6


def test_another_project_shows_none_of_the_choices_made_in_this_one(start, demo, tmp_path):
    made_up.tunnel(Project(tmp_path / "home" / "Other", create=True), made_up.cycles()).train()
    user = start(demo.path).open("/evaluate").choose("Run", re.compile("SW-SPC")).choose("Project", "Other")
    assert user.chosen("Run").startswith("Run 1: Guided")
    user.go("Train").choose("Model", "Random forest").choose("Project", "copy")
    assert user.chosen("Model") == "Guided"
    user.go("Report").press("Model report").choose("Project", "Other")
    assert "weekly" in user.saved_file("Report (HTML)")[0]


def test_a_mapping_a_paste_and_a_stage_by_hand_wait_through_another_project(start, demo, tmp_path):
    Project(tmp_path / "home" / "Other", create=True)
    user = start(demo.path).open("/stages").click("Set its stage by hand").fill("Why", "sensor drift")
    user.choose("Project", "Other").choose("Project", "copy").click("Save this stage")
    assert [check.reason for check in demo.manifest.checks] == ["sensor drift"]
    user.go("Data").upload(made_up.save(demo, made_up.cycles().assign(F2=9000.0))).choose("Thrust", "F2")
    user.tab("Face log").press("Paste from Excel").fill("From, to and class", "12000 12010 V", submit=False)
    user.choose("Project", "Other").choose("Project", "copy")
    assert user.chosen("Thrust") == "F2"
    user.tab("Face log").press("Paste from Excel")
    assert user.main.get_by_label("From, to and class", exact=True).input_value() == "12000 12010 V"


def test_closing_the_popover_does_not_cancel_a_demo(start, project):
    user = start(project.path).open()
    user.page.get_by_text("New or other project").click()
    user.page.get_by_role("button", name="Open the tunnel demo").click()
    user.page.get_by_role("progressbar").wait_for()
    assert user.key("Escape").sees("How far to trust it").chosen("Project") == "Tunnel demo"
