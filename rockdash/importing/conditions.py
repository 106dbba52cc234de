"""Changing what is known about recordings."""

from collections.abc import Mapping

from rockdash.classes import likely_scheme
from rockdash.errors import RockdashError, refusal
from rockdash.language import tr
from rockdash.storage.store import Store


def set_conditions(store: Store, changes: Mapping[str, Mapping[str, object]]) -> None:
    with store.edit() as manifest:
        manifest.imports = [
            e.with_conditions(e.conditions.changed(**changes[e.id])) if e.id in changes else e for e in manifest.imports
        ]
        scheme, names = likely_scheme(manifest.logged_classes, manifest.settings.classes), manifest.names
        for entry in manifest.of_kind("recording"):
            if entry.conditions.sample_rate is None:
                raise RockdashError(tr("{names} needs a sampling rate.", names=names[entry.id]))
            if scheme and entry.classes and scheme.name_of(text := entry.classes[0]) is None:
                raise refusal("recording_class_unknown", file=names[entry.id], cell=text, classes=list(scheme.names))
