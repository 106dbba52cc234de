"""Indices that geologists read. Thrust is in kN, torque in kN·m, penetration in mm/rev, the diameter in m."""

import numpy as np
import pandas as pd


def specific_energy(thrust: pd.Series, torque: pd.Series, penetration: pd.Series, diameter: float) -> pd.Series:
    """The work of thrust and torque per volume of rock, in MJ/m³."""
    area = np.pi * diameter**2 / 4
    return thrust / (1000 * area) + 2 * np.pi * torque / (area * penetration.where(penetration > 0))


def torque_ratio(
    thrust: pd.Series,
    torque: pd.Series,
    penetration: pd.Series,
    diameter: float,
    cutter_diameter: float,
    idle_torque: float,
) -> pd.Series:
    """Measured torque over the torque that regular cutting would take. `cutter_diameter` is in mm."""
    radius = cutter_diameter / 2
    angle = np.arccos((radius - penetration.where(penetration < cutter_diameter)) / radius)
    expected = 0.3 * diameter * thrust * np.tan(angle / 2) + idle_torque
    return torque / expected.where(expected > 0)
