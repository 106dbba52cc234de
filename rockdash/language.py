"""Speaking the user's language. English stands in the code, and the others in gettext catalogues under locale/."""

import gettext
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

LANGUAGES = {"en": "English", "zh": "中文"}
Key = TypeVar("Key")
Value = TypeVar("Value")

_spoken: ContextVar[str | None] = ContextVar("language", default=None)
_usual: list[Callable[[], str]] = [lambda: "en"]


def current() -> str:
    return _spoken.get() or _usual[0]()


def follow(usual: Callable[[], str]) -> None:
    """Let an interface say which language holds outside `speaking`."""
    _usual[0] = usual


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Use a language within this block and this thread. Any other value, such as "auto", changes nothing."""
    token = _spoken.set(language if language in LANGUAGES else _spoken.get())
    try:
        yield
    finally:
        _spoken.reset(token)


def catalogue_file(language: str) -> Path:
    return Path(__file__).with_name("locale") / f"{language}.po"


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    mofile.write_mo(compiled, pofile.read_po(io.BytesIO(catalogue_file(language).read_bytes())))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def tr(text: str, /, **values: object) -> str:
    """A sentence or a label in the current language, with the values filled in."""
    translated = text and _catalogue(current()).gettext(text)
    return translated.format(**values) if values else translated


def plural(one: str, many: str, count: float) -> str:
    return _catalogue(current()).ngettext(one, many, int(count))


def trn(one: str, many: str, count: float, /, **values: object) -> str:
    """As `tr`, for a sentence that depends on a `{count}`.

    >>> [trn("{count:,} file", "{count:,} files", count) for count in (1, 1200)]
    ['1 file', '1,200 files']
    """
    return plural(one, many, count).format(count=count, **values)


def N_(text: str) -> str:
    """Mark a constant for the catalogues. It is translated where it is shown."""
    return text


def term(text: str) -> str:
    """One of rockdash's own words that was stored in English, perhaps in lower case."""
    label = text.replace("_", " ").capitalize()
    return next((said for known in (text, label) if (said := tr(known)) != known), text)


def listed(items: Iterable[str], word: str = "") -> str:
    """Items with commas between them, or with "and" or "or"."""
    return {"": tr(", "), "and": tr(" and "), "or": tr(" or ")}[word].join(items)


class Labels(Mapping[Key, Value]):
    """A constant table whose texts, alone or in tuples, come out in the current language."""

    def __init__(self, english: Mapping[Key, Value]) -> None:
        self._english = english

    def __getitem__(self, key: Key) -> Value:
        return _translated(self._english[key])

    def __iter__(self) -> Iterator[Key]:
        return iter(self._english)

    def __len__(self) -> int:
        return len(self._english)

    def __or__(self, other: Mapping[Key, Value]) -> dict[Key, Value]:
        return {**self, **other}

    def __ror__(self, other: Mapping[Key, Value]) -> dict[Key, Value]:
        return {**other, **self}


def _translated(value: Any) -> Any:
    return (
        tuple(map(_translated, value)) if isinstance(value, tuple) else tr(value) if isinstance(value, str) else value
    )
