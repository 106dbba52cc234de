"""What rockdash has found, as data. It becomes a sentence only where it is shown, by `wording.toml`."""

import string
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, cast

from rockdash.channels import describe
from rockdash.language import listed, plural, term, tr


@dataclass(frozen=True)
class Finding:
    """A kind, and the values that its sentence names. `file`, `column` and `row` say where it was found."""

    kind: str
    values: "dict[str, int | float | str | list[str] | Finding]" = field(default_factory=dict)

    def about(self, **values: Any) -> "Finding":
        return finding(self.kind, **self.values | values)

    def __str__(self) -> str:
        """The sentence for the command line and Python."""
        return self._worded("text", "command")

    @property
    def text(self) -> str:
        """The sentence without a remedy, for a report."""
        return self._worded("text")

    def on_page(self, here: str = "") -> str:
        """The sentence for the dashboard. It names the remedy's place unless the user is `here` already."""
        place = tr(str(wording()[self.kind].get("place", ""))) or here
        return self._worded("text", "page", under="" if place == here else tr(" under {place}", place=place))

    def _worded(self, *parts: str, **more: str) -> str:
        count, templates = self.values.get("count"), wording()[self.kind]
        sentences = [
            tr(forms) if isinstance(forms, str) else plural(forms[0], forms[1], cast(int, count))
            for forms in (templates[part] for part in parts if part in templates)
        ]
        return _Sentences().format(" ".join(sentences), **self.values, **more)


def finding(kind: str, /, **values: Any) -> Finding:
    """A finding whose values are plain enough for JSON, even if they came from NumPy."""
    return Finding(
        kind, {name: value.tolist() if hasattr(value, "tolist") else value for name, value in values.items()}
    )


@cache
def wording() -> dict[str, dict[str, str | list[str]]]:
    return tomllib.loads(files("rockdash").joinpath("wording.toml").read_text(encoding="utf-8"))


class _Sentences(string.Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion and isinstance(value, list):
            return [self.convert_field(item, conversion) for item in value]
        if conversion in ("l", "L"):
            return describe(value).label.lower() if conversion == "l" else describe(value).label
        return term(value) if conversion else value

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Finding):
            return value.text
        if isinstance(value, list):
            return listed(value, format_spec)
        return format(value, format_spec)
