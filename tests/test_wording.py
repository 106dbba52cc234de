"""The sentences for findings."""

import re
import string
from pathlib import Path

import rockdash
from rockdash.findings import finding, wording
from rockdash.settings import Settings

SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in Path(rockdash.__file__).parent.rglob("*.py"))


def test_every_kind_has_its_sentence_and_every_sentence_is_used():
    raised = re.findall(r'(?:finding|refusal|Finding)\(\s*"(\w+)"|\.problem\(\s*[\w"]+,\s*"(\w+)"', SOURCE)
    assert {"".join(kinds) for kinds in raised} - wording().keys() == set()
    assert [kind for kind in wording() if f'"{kind}"' not in SOURCE and f"def {kind}(" not in SOURCE] == []


def test_the_dashboard_names_no_flag_command_or_internal_setting():
    internal = "|".join(name for name in Settings.model_fields if "_" in name)
    for kind, parts in wording().items():
        words = "".join(
            piece[0] for part in ("text", "page") for piece in string.Formatter().parse(str(parts.get(part, "")))
        )
        assert not re.search(rf"--\w|rockdash [a-z]+ PROJECT|{internal}", words), kind


def test_each_interface_gives_its_own_remedy_and_never_the_place_that_the_user_is_in():
    found = finding("no_recording_classes")
    assert str(found) == "No recording has a class. Import each with --class NAME."
    assert found.on_page("Train") == "No recording has a class. Give each one under Data → Recordings."
    assert found.on_page("Data → Recordings") == "No recording has a class. Give each one."


def test_numbers_choose_their_words():
    said = [finding("revision_pasted", count=count).text for count in (1, 1200)]
    assert said == ["Pasted 1 interval", "Pasted 1,200 intervals"]
