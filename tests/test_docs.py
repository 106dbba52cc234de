"""The manual's examples run, and its tables name what the product has."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd

from rockdash.channels import CHANNELS
from rockdash.settings import Settings
from tests.test_cli import rockdash

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples(name, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page(name), flags=re.DOTALL))


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = [rockdash(*shlex.split(line)[1:]) for line in examples("command-line.md", "console").splitlines()]
    assert json.loads(printed[5])["scored"] == len(pd.read_csv("held-out.csv"))
    assert "the results match" in printed[-1]
    assert "2026-03-16 to 2026-03-22" in Path("week.html").read_text(encoding="utf-8")
    names = {}
    exec(examples("python.md", "python"), names)
    assert len(names["classified"]) == len(names["samples"]) > 400
    assert names["model"].prototypes_.shape == (4, 5)


def test_every_setting_and_unit_is_in_the_manual_and_every_link_leads_somewhere():
    assert [name for name in Settings.model_fields if f"`{name}`" not in page("command-line.md")] == []
    assert [name for name, channel in CHANNELS.items() if ", ".join(channel.units) not in page("inputs.md")] == []
    for file in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        links = re.findall(r"\]\(([^)#:]+)[)#]", file.read_text(encoding="utf-8"))
        assert [link for link in links if not (file.parent / link).exists()] == []
