"""What the machine's physics says of a set of columns: whether they fit, and what they imply."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.channels import CHANNELS, MACHINE_CHANNELS, POWER_FACTOR
from rockdash.findings import Finding, finding

_LEVER_ARM = (0.003, 30)  # m, torque ÷ thrust; real machines lie between 0.02 and 1
_IDENTITY = (1 / 1.6, 1.6)  # wide enough for drive losses and slow sensors

Columns = Mapping[str, pd.Series]


@dataclass(frozen=True)
class Misfit:
    """A broken physical relation: a typical `ratio` that should lie within `allowed`."""

    powers: Mapping[str, int]  # the exponent of each channel in the ratio, the likeliest culprit first
    ratio: float
    allowed: tuple[float, float]
    finding: Finding

    @property
    def size(self) -> float:
        return max(math.log(self.allowed[0] / self.ratio), math.log(self.ratio / self.allowed[1]))


def misfits(values: Columns) -> Iterator[Misfit]:
    """The plausible ranges and identities that these columns, in the product's units, break."""
    relations: list[tuple[dict[str, int], float, tuple[float, float], str]] = [
        ({name: 1}, 1, (1e-9, CHANNELS[name].limit), "typical_level") for name in MACHINE_CHANNELS
    ]
    relations += [
        ({"advance_rate": 1, "penetration": -1, "rpm": -1}, 1, _IDENTITY, "advance_ratio"),
        ({"torque": 1, "thrust": -1}, 1, _LEVER_ARM, "lever_arm"),
        ({"power": 1, "torque": -1, "rpm": -1}, 1 / POWER_FACTOR, _IDENTITY, "power_ratio"),
    ]
    for powers, factor, allowed, kind in relations:
        if powers.keys() <= values.keys():
            columns = [values[name].to_numpy() for name in powers]
            rows = np.flatnonzero(np.all([column > 0 for column in columns], axis=0))
            working = np.array([column[rows[:: max(1, len(rows) // 2000)]] for column in columns])
            if working.size:
                ratio = factor * float(np.median(np.prod(working.T ** list(powers.values()), axis=1)))
                if not allowed[0] <= ratio <= allowed[1]:
                    yield Misfit(
                        powers, ratio, allowed, finding(kind, ratio=ratio, unit=CHANNELS[next(iter(powers))].unit)
                    )


def too_small(values: Columns, raw: bool) -> dict[str, float]:
    """The channels whose typical value is less than any machine bores with. A `raw` log has standstills too."""
    step = max(1, max(map(len, values.values()), default=0) // 5000) if raw else 1
    table = {name: column.to_numpy()[::step] for name, column in values.items()}
    if raw:
        rate = table.get("advance_rate", table.get("penetration", 0) * table.get("rpm", 1))
        rows = (rate > 3) & (table.get("rpm", 1) > 0)
        if np.sum(rows) < 10:
            # Too small a unit of motion hides the advance, but the loads still show where the machine works.
            loads = pd.DataFrame(table).reindex(columns=["torque", "thrust"])
            low, high = loads.quantile([0.05, 0.95]).to_numpy()
            rows = (loads > high / 2).all(axis=1).to_numpy() & (high > 3 * low).all()
        table = {name: column[rows] for name, column in table.items()}
    known = {name: column[column > 0] for name, column in table.items()}
    typical = {name: float(np.median(own)) for name, own in known.items() if len(own) > 0.9 * len(table[name])}
    return {name: value for name, value in typical.items() if value < CHANNELS[name].least}


def drop_impossible(table: pd.DataFrame) -> pd.DataFrame:
    """The table with NaN for values that no machine gives."""
    table, at_rest = table.copy(deep=False), np.zeros(len(table), bool)
    for name in table.columns.intersection(["penetration", "advance_rate"]):
        at_rest |= table[name].to_numpy() <= 0
    for name in table.columns.intersection(MACHINE_CHANNELS):
        values, limit = table[name].to_numpy(), CHANNELS[name].limit
        if not (possible := (values >= 0) & (values <= limit)).all():
            offset = at_rest & (values < 0) & (values > -0.05 * limit)  # a sensor's zero drifts a little
            table[name] = np.where(offset, 0.0, np.where(possible, values, np.nan))
    return table


def complete_channels(table: pd.DataFrame) -> pd.DataFrame:
    """All machine channels, with what is missing derived from the others where it can be."""
    full = table.reindex(columns=[*table.columns, *(n for n in MACHINE_CHANNELS if n not in table)])

    def quotient(name: str, divisor: str) -> pd.Series:
        values = (full["advance_rate"] / full[divisor]).mask(full["advance_rate"] == 0, 0.0)
        return values.where(values <= CHANNELS[name].limit)

    if full["penetration"].hasnans:
        full["penetration"] = full["penetration"].fillna(quotient("penetration", "rpm"))
    if "rpm" not in table:
        full["rpm"] = quotient("rpm", "penetration")
    if full["power"].hasnans:
        full["power"] = full["power"].fillna(POWER_FACTOR * full["rpm"] * full["torque"])
    return full
