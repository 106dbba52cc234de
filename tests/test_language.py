"""The Chinese catalogue, and texts in another language than the usual one."""

from string import Formatter

from rockdash.language import speaking, tr
from tests import catalogue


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
