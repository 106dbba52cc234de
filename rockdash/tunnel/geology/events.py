"""Events along a tunnel: stretches or points (`from` ≤ `to`) with a `type` and a `note` in the site's own words."""

import re

import numpy as np
import pandas as pd

from rockdash.language import N_, tr

_TYPES = {
    N_("collapse"): r"collaps|cave.?in|rock.?fall|塌|坍|verbruch|nachbruch",
    N_("fault"): r"(?<![a-z])fault|断层|störung",
    N_("inflow"): r"inflow|inrush|涌水|突水|wasserzutritt",
    N_("probe hole"): r"(?<![a-z])probe|探孔|超前钻",
    N_("forecast"): r"预报",
    N_("event"): r"(?<![a-z])event|事件|ereignis",
}
EMPTY = pd.DataFrame({"from": [], "to": [], "type": pd.array([], "str"), "note": pd.array([], "str")})


def type_in_name(text: str) -> str | None:
    """The type that a file's name, or an event's own type, tells of.

    >>> type_in_name("Collapses 2026.csv"), type_in_name("塌方"), type_in_name("default.csv")
    ('collapse', 'collapse', None)
    """
    return next(
        (name for name, words in _TYPES.items() if re.search(words, text.rpartition("/")[2], re.IGNORECASE)), None
    )


def type_title(kind: str) -> str:
    """A type that rockdash gave to an event in the current language, and any other as it was written."""
    return tr(kind) if kind in _TYPES else kind


def collapse_scores(events: pd.DataFrame, cycles: pd.DataFrame) -> dict[str, float]:
    """Of the collapses that hold a cycle: how many, how many were red, and amber or red; and red elsewhere."""
    collapses, place = events[events["type"].map(type_in_name) == "collapse"], cycles["place"].to_numpy()
    low, high = collapses[["from", "to"]].to_numpy().T[:, :, None]
    inside = (place >= low - (high - low < 2)) & (place <= high + (high - low < 2))
    red, alerted = (cycles["alert"].isin(levels).to_numpy() for levels in (["red"], ["amber", "red"]))
    elsewhere = red[~inside.any(axis=0)]
    return {
        "collapses": int(inside.any(axis=1).sum()),
        "red": int((inside & red).any(axis=1).sum()),
        "alerted": int((inside & alerted).any(axis=1).sum()),
        "red_elsewhere": float(np.mean(elsewhere)) if len(elsewhere) else 0.0,
    }
