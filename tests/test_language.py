"""The Chinese catalogue, and texts in another language than the usual one."""

from string import Formatter

import pandas as pd

from rockdash.analysis.ground import ground_of
from rockdash.language import speaking, tr
from tests import catalogue, made_up


def forms(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


def test_no_message_is_missing_or_stale():
    translated = {forms(each.id)[0] for each in catalogue.read("zh") if each.id and all(forms(each.string))}
    assert translated == {forms(each.id)[0] for each in catalogue.template() if each.id}


def test_a_translation_shows_the_same_values_to_the_same_precision():
    messages = [each for each in catalogue.read("zh") if each.id]
    assert [each.id for each in messages if fields(forms(each.string)[0]) != fields(forms(each.id)[-1])] == []


def test_a_language_holds_only_while_it_is_spoken():
    with speaking("zh"):
        assert tr("Upload") == "上传"
    assert tr("Upload") == "Upload"


def test_rockdashs_own_event_types_are_translated_and_the_sites_are_not(project):
    made_up.tunnel(project, made_up.cycles())
    made_up.add(project, pd.DataFrame({"from": [1010, 1050], "type": [None, "Save"]}), "collapses.csv")
    with speaking("zh"):
        assert ground_of(project).events["type"].tolist() == ["塌方", "Save"]
    assert ground_of(project).events["type"].tolist() == ["collapse", "Save"]
