"""Bringing projects of earlier formats up to date. What stands here describes the past, and never changes."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from rockdash.errors import RockdashError

Fields = dict[str, Any]

# Format 1 kept no estimator's parameters with its runs. These were the constants.
FORMAT_1_PARAMETERS: dict[str, Fields] = {
    "stacking": {
        "sizes": {"most_rows": 1500, "clip": 6, "neighbours": 9, "forest_trees": 30, "forest_depth": 10}
        | {"gbdt_rounds": 20, "gbdt_depth": 3, "gbdt_rate": 0.25, "network_updates": 60, "network_rate": 0.03}
        | {"booster_rounds": 30, "booster_depth": 3, "booster_rate": 0.2, "booster_bins": 32}
        | {"lstm_hidden": 16, "lstm_steps": 5, "cnn_filters": 8}
    },
    "forest": {"n_estimators": 50, "max_depth": 2, "min_samples_split": 10},
    **{name: {"n_init": 10} for name in ("swspc", "swspc-unweighted")},
}


def from_format_1(fields: Fields, read_table: Callable[[str], pd.DataFrame]) -> Fields:
    """Format 2 keeps findings for sentences, each revision's shift, and where an excluded table row lies."""
    for entry in fields["imports"]:
        entry.update(id=entry["sha256"][:16], notes=[_as_written(note) for note in entry["notes"]])
    offsets = [0.0]
    for revision in fields["face_log"]:
        shift, back = (
            re.fullmatch(form, revision["reason"]) for form in (r"Shifted by (\S+) m", r"Back to revision (\d+)")
        )
        offsets.append(offsets[int(back[1])] if back else offsets[-1] + float(shift[1] if shift else 0))
        revision.update(reason=_as_written(revision["reason"]), offset=offsets[-1])
    tables = {entry["sha256"][:16]: entry["table"] for entry in fields["imports"] if entry["kind"] == "cycles"}
    for exclusion in fields["exclusions"]:
        exclusion["unbroken"] = exclusion["source"] not in tables
        if exclusion["source"] in tables:
            with suppress(RockdashError, KeyError):  # a lost table must not keep the project from opening
                row = read_table(tables[exclusion["source"]]).loc[exclusion["at"]].dropna()
                means = row.filter(["rpm", "torque", "power", "penetration", "thrust"]).to_dict()
                exclusion.update(chainage=row.get("chainage"), means=means)
    return fields | {"format": 2}


def _as_written(text: str) -> Fields:
    return {"kind": "as_written", "values": {"text": text}}
