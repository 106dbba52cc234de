"""`python -m tests.catalogue`: bring the gettext catalogues in line with the code. New messages are left empty."""

import ast
import io
from pathlib import Path
from typing import Literal, get_args, get_origin

from babel.messages import Catalog, pofile

from rockdash.findings import wording
from rockdash.language import LANGUAGES, catalogue_file
from rockdash.settings import Recipe, Settings, Validation

ROOT = Path(__file__).parents[1]
_MARKERS = {"tr": 1, "N_": 1, "trn": 2}  # and how many texts each takes


def _in_code():
    for file in sorted([*ROOT.glob("pages/*.py"), *ROOT.glob("rockdash/**/*.py")]):
        calls = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            texts = call.args[: _MARKERS.get(getattr(call.func, "id", ""), 0)]
            if texts and all(isinstance(text, ast.Constant) for text in texts):
                yield [text.value for text in texts], file.relative_to(ROOT).as_posix()


def _in_tables():
    for parts in wording().values():
        yield from (
            (texts if isinstance(texts, list) else [texts], "rockdash/wording.toml") for texts in parts.values()
        )
    for name, field in (Settings.model_fields | Recipe.model_fields).items():
        kind = Validation if name == "validation" else field.annotation
        worded = get_origin(kind) is Literal and name not in ("meta", "language")
        if not name.startswith("action_"):
            yield from (([word], "rockdash/settings.py") for word in (name, *(get_args(kind) if worded else ())))


def template():
    catalogue = Catalog(project="rockdash")
    for texts, place in (*_in_code(), *_in_tables()):
        catalogue.add(tuple(texts) if texts[1:] else texts[0], locations=[(place, None)])
    return catalogue


def read(language):
    return pofile.read_po(io.BytesIO(catalogue_file(language).read_bytes()))


def write(language, catalogue):
    for message in catalogue:
        message.flags -= {"python-format", "python-brace-format"}  # Babel guesses these from any % or {
    with catalogue_file(language).open("wb") as file:
        pofile.write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for language in LANGUAGES.keys() - {"en"}:
        (catalogue := read(language)).update(template(), no_fuzzy_matching=True, update_creation_date=False)
        write(language, catalogue)
        print(f"{catalogue_file(language)}: {sum(not any(message.string or ()) for message in catalogue)} to translate")
